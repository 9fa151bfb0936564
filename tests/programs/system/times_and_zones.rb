# Times keep exact fractions, follow a zone's rules across its changes, and print by every directive.
moment = Time.new(2001, 2, 3, 4, 5, 6.789r, "+05:45")
puts moment.strftime([*"A".."Z", *"a".."z"].grep_v(/[nt]/).map { |letter| "%#{letter}" }.join("|"))
puts moment.strftime("%-d|%_m|%010Y|%^a|%#p|%12N|%::z|%:::z|%_10z|%12F|%Ey|%%")
p moment, moment.getutc.to_a, moment.round(1), moment + 0.1, moment - Time.utc(2001), moment.to_r, moment.iso8601(2)
p Time.utc(-1, 12, 31).strftime("%Y %C %y %G-%V %j"), Time.at(2**70).utc.year, Time.utc(2000, "feb", 31)
p Time.new("2024-02-29 12:00:00.5 -03:00"), Time.at(1, 500, :millisecond, in: "K"), Marshal.load(Marshal.dump(moment))

# A zone's file: an empty first part, then one change with a 64-bit time, then a rule.
island = File.join(ENV.fetch("TMPDIR"), "island")
File.binwrite(island, ["TZif2", 0, 0, 0, 0, 1, 1, 0, 0, 0, "", "TZif2", 0, 0, 0, 1, 2, 8, 1_616_893_200, 1,
                       -3600, 0, 0, 7200, 0, 4, "OLD\0NEW\0\nNEW-2SUN,M6.1.0,M9.1.0\n"].pack("a20N6NCCa1a20N6q>CNCCNCCa*"))

["CET-1CEST,M3.5.0,M10.5.0/3", "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0", island].each do |zone|
  ENV["TZ"] = zone
  p [1_616_893_199, 1_616_893_200, 4_118_000_000].map { |seconds| Time.at(seconds).then { [_1, _1.zone, _1.dst?] } }
  p Time.local(2021, 3, 28, 2, 30), Time.local(2021, 10, 31, 2, 30), Time.new(2021, 10, 31, 2, 30, 0, :dst)
end

[-> { Time.utc(2000, 13) }, -> { Time.at(0, in: "+25:00") }, -> { moment + moment }, -> { Time.new("2020-1-2") }].each do |bad|
  bad.call
rescue ArgumentError, TypeError => e
  p e
end

# Only `Time.new` in UTC keeps fields that overflow, and only until the weekday is needed.
readers = [:itself, :to_s, :iso8601, :day, :sec, :dup, :getutc, :utc, :freeze, :round, :wday, :yday, :monday?, :to_a, :zone, :to_i]
[["2024-02-30Z"], ["2023-02-29 24:00:00 UTC"], ["2023-02-28 24:00:00Z"], ["2023-01-31 23:59:60.5 -00:00"], ["2024-02-30 00:00:00 +09:00"],
 [2023, 4, 31, 1, 2, 3, "UTC"], [2024, 2, 29, 1, 2, 3, "Z"]].each do |fields|
  puts readers.map { |name| Time.new(*fields).then { "#{_1.public_send(name).inspect} #{_1.day}" } }.join(", ")
  p Time.new(*fields).strftime("%F %T"), Time.new(*fields).deconstruct_keys([:day]), Time.new(*fields) + 0, Time.new(*fields).localtime("+01:00")
  p Marshal.load(Marshal.dump(Time.new(*fields))), Time.new(*fields).freeze.wday, Time.at(Time.new(*fields)), Time.new(*fields).getlocal("Z")
end
p Time.new(2023, 2, 31, in: "Z"), Time.utc(2023, 2, 31), Time.utc(2023, 1, 1, 0, 0, 60)

zones = %w[+09 -0930 +093015 +09:30 -09:30:15 -00 +00 +9 +093 +09: +09:3 +09:60 +0960 +09:30:60 +09:3015 +0930:15 +09:30:15:00 +09301500 x09 +0a +24]
p zones.map { |zone| Time.new(2000, 1, 1, 0, 0, 0, zone).then { [_1.to_i, _1.utc?] } rescue $!.class }
