# What is moved to another Ractor arrives whole, and is gone from here with all that it holds.
Warning[:experimental] = false
inner = +"one"
parcel = [inner, :two]
receiver = Ractor.new { Ractor.receive }
receiver.send(parcel, move: true)
p receiver.value
[-> { parcel.size }, -> { inner.upcase }].each do |use|
  use.call
rescue Ractor::MovedError => e
  puts e.message
end
