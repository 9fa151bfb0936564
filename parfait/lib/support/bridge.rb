# frozen_string_literal: true

# The little that `parfait/stdlib` needs and plain Ruby cannot say. Being private, it is in no list of constants.
module SolderBridge
  # A MatchData or nil, and `$~` is left alone. `\A` matches at the byte `start`, before which nothing is seen.
  def self.match(regexp, string, start, at, searching)
    unless Regexp === regexp && String === string && Risc.small?(start) && Risc.small?(at) &&
           start >= 0 && start <= at && at <= string._bytesize
      raise ArgumentError, "no such place to match at"
    end

    regexp._run(string, start, at, at, searching)
  end

  # Sets the `$_` of whoever called `gets`.
  def self.read_line(line) = $_ = line
  def self.line_read = $_

  # The implicit conversions, with the core library's errors.
  def self.text(object) = Convert.to_str(object)
  def self.integer(object) = Convert.to_long(object)
  def self.describe(object) = Convert.describe(object)

  def self.system_names = Linux.system_names
end

# A declaration would hide it from the standard library too.
Object.__send__(:private_constant, :SolderBridge)
