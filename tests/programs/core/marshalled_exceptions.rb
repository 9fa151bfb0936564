# frozen_string_literal: true

# An exception that Marshal has copied still knows what it was about.
def raised
  yield
rescue StandardError => e
  e
end

{
  raised { nil.absent(1) } => %i[name args private_call?],
  raised { Absent } => %i[name],
  Errno::ENOENT.new("file") => %i[errno message],
  SystemExit.new(3) => %i[status success?],
  SignalException.new("INT") => %i[signo],
  raised { [].each.next } => %i[result],
  raised { throw :tag, 2 } => %i[tag value message],
  raised { { a: 1 }.fetch(nil) } => %i[key receiver],
  KeyError.new("bare") => %i[key receiver],
  raised { { a: 1 } => { b: } } => %i[key matchee],
  raised { "é".encode("US-ASCII") } => %i[error_char source_encoding destination_encoding_name],
  raised { "\xff".encode("UTF-16LE") } => %i[error_bytes readagain_bytes incomplete_input? destination_encoding]
}.each do |error, readers|
  copy = Marshal.load(Marshal.dump(error))
  p [copy.class, *readers.map { |reader| raised { copy.public_send(reader) } }]
end

p Marshal.dump([NameError.new("text", :name), NoMethodError.new("text"), SystemExit.new(3), KeyError.new])

class Cancelled < Interrupt; end
p Marshal.dump(Interrupt.new), Interrupt.new.message, Cancelled.new.message

failure = raised { raise "plain" }
p Marshal.dump(failure), Marshal.dump(failure.tap { _1.set_backtrace(["elsewhere"]) })
p Marshal.load("\x04\bo:\x0ENameError\a:\tmesgIu:\x17NameError::message\ttext\x06:\x06EF:\tname:\bfoo")
