require "ffi"

module SQLite
  extend FFI::Library
  ffi_lib ["sqlite3", "libsqlite3.so.0"]
  typedef :pointer, :handle
  enum :status, [:ok, 0, :error, 1, :abort, 4, :constraint, 19, :row, 100, :done]
  callback :each_row, %i[pointer int pointer pointer], :int
  callback :scalar, %i[pointer int pointer], :void

  attach_function :open, :sqlite3_open, %i[string pointer], :status
  attach_function :close, :sqlite3_close, [:handle], :status
  attach_function :exec, :sqlite3_exec, %i[handle string each_row pointer pointer], :status
  attach_function :message, :sqlite3_errmsg, [:pointer], :string
  attach_function :prepare, :sqlite3_prepare_v2, %i[pointer string int pointer pointer], :status
  attach_function :bind_text, :sqlite3_bind_text, %i[pointer int string int pointer], :int
  attach_function :bind_int64, :sqlite3_bind_int64, %i[pointer int int64], :int
  attach_function :bind_double, :sqlite3_bind_double, %i[pointer int double], :int
  attach_function :step, :sqlite3_step, [:handle], :status
  attach_function :reset, :sqlite3_reset, [:pointer], :int
  attach_function :finalize, :sqlite3_finalize, [:pointer], :int
  attach_function :column_int64, :sqlite3_column_int64, %i[pointer int], :int64
  attach_function :column_double, :sqlite3_column_double, %i[pointer int], :double
  attach_function :column_text, :sqlite3_column_text, %i[pointer int], :string
  attach_function :create_function, :sqlite3_create_function, %i[pointer string int int pointer scalar pointer pointer], :int
  attach_function :value_double, :sqlite3_value_double, [:pointer], :double
  attach_function :result_double, :sqlite3_result_double, %i[pointer double], :void
end

def created
  place = FFI::MemoryPointer.new(:pointer)
  p yield(place)
  place.read_pointer
end

database = created { |place| SQLite.open(":memory:", place) }
p SQLite.exec(database, "create table stars (name text unique, metres integer, magnitude real)", nil, nil, nil)

insert = created { |place| SQLite.prepare(database, "insert into stars values (?, ?, ?)", -1, place, nil) }
stars = [["Sirius", 81_360_000_000_000_000, -1.46], ["Vega", 236_900_000_000_000_000, 0.03], ["Sól", 149_597_870_700, -26.74]]
(stars + stars.first(1)).each do |name, metres, magnitude|
  # SQLite keeps the address of the text until the statement has run.
  SQLite.bind_text(insert, 1, name, -1, nil)
  SQLite.bind_int64(insert, 2, metres)
  SQLite.bind_double(insert, 3, magnitude)
  GC.start
  p SQLite.step(insert)
  SQLite.reset(insert)
end
SQLite.finalize(insert)

show = proc do |_, count, values, names|
  p names.get_array_of_string(0, count).zip(values.get_array_of_string(0, count))
  0
end
p SQLite.exec(database, "select *, null as nothing_here from stars order by metres", show, nil, nil)
p SQLite.exec(database, "select name from stars", nil, nil) { 1 }
p SQLite.exec(database, "select from", show, nil, nil), SQLite.message(database)

# SQLite calls this from later calls, which are given no callback themselves.
brightness = proc do |context, _, arguments|
  magnitude = SQLite.value_double(arguments.read_pointer)
  raise RangeError, "too bright: #{magnitude}" if magnitude < -20

  SQLite.result_double(context, magnitude * -0.5)
end
SQLite.create_function(database, "brightness", 1, 1, nil, brightness, nil, nil)
query = created { |place| SQLite.prepare(database, "select name, metres, brightness(magnitude) from stars", -1, place, nil) }
begin
  p [SQLite.column_text(query, 0), SQLite.column_int64(query, 1), SQLite.column_double(query, 2)] while SQLite.step(query) == :row
rescue RangeError => e
  puts e.message, SQLite.column_text(query, 0).force_encoding("UTF-8")
end
SQLite.finalize(query)
p SQLite.close(database)
