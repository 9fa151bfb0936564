# No name here is in the source, so the linker must keep everything that a name could reach.
def hidden(text) = text.reverse

p [12, 18].send(hidden("xamnim")), 1.respond_to?(hidden("vidliec")), %w[a b].map(&hidden("esacpu").to_sym)
p [12, 18].inject(hidden("mcl")), 10.method(hidden("stigid")).call, "ab".to_enum(hidden("etyb_hcae")).to_a
p Object.const_get(hidden("lanoitaR")), Float.constants.sort.first(3), Comparable.instance_methods.sort
p Marshal.load("\x04\bc\x0cComplex".b)

Class.new(Array) { define_method(hidden("etator")) { super() + [0] } }.new([1, 2]).then do |list|
  p list.public_send(hidden("etator"))
end
