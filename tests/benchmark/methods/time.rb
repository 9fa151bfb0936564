# frozen_string_literal: true

require_relative "support/timing"

ENV["TZ"] = "CET-1CEST,M3.5.0,M10.5.0/3"
time = Time.at(1_900_000_000, 123_456, :usec)
utc = time.getutc
later = time + 90_000.5
dumped = Marshal.dump(time)

Timing.time("Time.at") { Time.at(1_900_000_000) }
Timing.time("Time.at a Float") { Time.at(1_900_000_000.25) }
Timing.time("Time.utc") { Time.utc(2030, 1, 2, 3, 4, 5) }
Timing.time("Time.new with an offset") { Time.new(2030, 1, 2, 3, 4, 5, "+05:30") }
Timing.time("Time.now and #to_f") { Time.now.to_f }
Timing.time("Time.now and #hour") { Time.now.hour }
Timing.time("Time#+ of a Float") { time + 0.25 }
Timing.time("Time#- of a Time") { later - time }
Timing.time("Time#<") { time < later }
Timing.time("Time#==") { time == utc }
Timing.time("Time#hash") { time.hash }
Timing.time("Time#to_r") { time.to_r }
Timing.time("Time#usec") { time.usec }
Timing.time("Time#round") { time.round(3) }
Timing.time("Time#getutc and #yday") { time.getutc.yday }
Timing.time("Time#getlocal and #zone") { utc.getlocal.zone }
Timing.time("Time#to_a") { time.to_a }
Timing.time("Time#to_s") { time.to_s }
Timing.time("Time#inspect") { time.inspect }
Timing.time("Time#strftime of a date") { time.strftime("%Y-%m-%d") }
Timing.time("Time#strftime of groups") { time.strftime("%FT%T.%L%:z") }
Timing.time("Time#strftime of names") { time.strftime("%a, %-d %B %Y %l:%M %p %Z") }
Timing.time("Marshal.dump of a Time") { Marshal.dump(time) }
Timing.time("Marshal.load of a Time") { Marshal.load(dumped) }
