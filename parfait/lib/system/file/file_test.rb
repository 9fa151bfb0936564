# frozen_string_literal: true

# Questions about a file, which are false or nil if it is not there.
module FileTest
  module_function

  def exist?(file) = File::Stat._find(file) ? true : false
  def blockdev?(file) = File::Stat._find(file)&.blockdev? || false
  def chardev?(file) = File::Stat._find(file)&.chardev? || false
  def directory?(file) = File::Stat._find(file)&.directory? || false
  def file?(file) = File::Stat._find(file)&.file? || false
  def grpowned?(file) = File::Stat._find(file)&.grpowned? || false
  def owned?(file) = File::Stat._find(file)&.owned? || false
  def pipe?(file) = File::Stat._find(file)&.pipe? || false
  def setgid?(file) = File::Stat._find(file)&.setgid? || false
  def setuid?(file) = File::Stat._find(file)&.setuid? || false
  def socket?(file) = File::Stat._find(file)&.socket? || false
  def sticky?(file) = File::Stat._find(file)&.sticky? || false
  def zero?(file) = File::Stat._find(file)&.zero? || false
  def symlink?(path) = File::Stat._find_link(path)&.symlink? || false
  def size(file) = File::Stat._of(file, "rb_file_s_size").size
  def size?(file) = File::Stat._find(file)&.size?
  def world_readable?(file) = File::Stat._find(file)&.world_readable?
  def world_writable?(file) = File::Stat._find(file)&.world_writable?
  def readable?(path) = System.permitted?(System.path(path), 4)
  def writable?(path) = System.permitted?(System.path(path), 2)
  def executable?(path) = System.permitted?(System.path(path), 1)
  def readable_real?(path) = Linux.access(System.path(path), 4) == 0
  def writable_real?(path) = Linux.access(System.path(path), 2) == 0
  def executable_real?(path) = Linux.access(System.path(path), 1) == 0

  def identical?(first, second)
    one = File::Stat._find(first)
    other = File::Stat._find(second)
    one && other ? one._same_file?(other) : false
  end

  alias empty? zero?
  module_function :empty?
end

class File < IO
  class << self
    def exist?(file) = FileTest.exist?(file)
    def blockdev?(file) = FileTest.blockdev?(file)
    def chardev?(file) = FileTest.chardev?(file)
    def directory?(file) = FileTest.directory?(file)
    def file?(file) = FileTest.file?(file)
    def grpowned?(file) = FileTest.grpowned?(file)
    def owned?(file) = FileTest.owned?(file)
    def pipe?(file) = FileTest.pipe?(file)
    def setgid?(file) = FileTest.setgid?(file)
    def setuid?(file) = FileTest.setuid?(file)
    def socket?(file) = FileTest.socket?(file)
    def sticky?(file) = FileTest.sticky?(file)
    def zero?(file) = FileTest.zero?(file)
    alias empty? zero?
    def symlink?(file) = FileTest.symlink?(file)
    def size(file) = FileTest.size(file)
    def size?(file) = FileTest.size?(file)
    def world_readable?(file) = FileTest.world_readable?(file)
    def world_writable?(file) = FileTest.world_writable?(file)
    def readable?(file) = FileTest.readable?(file)
    def writable?(file) = FileTest.writable?(file)
    def executable?(file) = FileTest.executable?(file)
    def readable_real?(file) = FileTest.readable_real?(file)
    def writable_real?(file) = FileTest.writable_real?(file)
    def executable_real?(file) = FileTest.executable_real?(file)
    def identical?(first, second) = FileTest.identical?(first, second)
  end
end

module Parfait
  # The letters of `Kernel#test`.
  module TestLetters
    def self.of_one(letter, file)
      case letter
      when "b" then File.blockdev?(file)
      when "c" then File.chardev?(file)
      when "d" then File.directory?(file)
      when "e" then File.exist?(file)
      when "f" then File.file?(file)
      when "g" then File.setgid?(file)
      when "G" then File.grpowned?(file)
      when "k" then File.sticky?(file)
      when "l" then File.symlink?(file)
      when "o" then File.owned?(file)
      when "O" then File::Stat._find(file)&.uid == Linux.uid
      when "p" then File.pipe?(file)
      when "r" then File.readable?(file)
      when "R" then File.readable_real?(file)
      when "s" then File.size?(file)
      when "S" then File.socket?(file)
      when "u" then File.setuid?(file)
      when "w" then File.writable?(file)
      when "W" then File.writable_real?(file)
      when "x" then File.executable?(file)
      when "X" then File.executable_real?(file)
      when "z" then File.zero?(file)
      when "A" then File.atime(file)
      when "C" then File.ctime(file)
      when "M" then File.mtime(file)
      else raise ArgumentError, "unknown command '#{"\\" if letter == "'" || letter == "\\"}#{letter}'"
      end
    end

    def self.of_two(letter, first, second)
      return File.identical?(first, second) if letter == "-"

      if (one = File::Stat._find(first)) && (other = File::Stat._find(second))
        (one <=> other) == "<=>".index(letter) - 1
      else
        false
      end
    end
  end
end

module Kernel
  module_function

  def test(command, *files)
    letter = String === command && !command.empty? ? command[0] : (Convert.to_long(command) & 0xff).chr
    wanted = "-<=>".include?(letter) ? 2 : 1
    Errors.arity(files.size + 1, wanted + 1, wanted + 1) unless files.size == wanted
    wanted == 1 ? TestLetters.of_one(letter, *files) : TestLetters.of_two(letter, *files)
  end
end
