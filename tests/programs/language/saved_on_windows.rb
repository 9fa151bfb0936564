# Starts with a byte order mark.
# frozen_string_literal: true
=begin
not code
=end
größe = <<~TEXT
  one
  two
TEXT
p größe, "a".frozen?, __LINE__, __ENCODING__, "x
y", DATA.read
__END__
data
