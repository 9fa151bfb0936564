# frozen_string_literal: true

module Parfait
  # The character of long UTF-8 text that was last found by its index, so that a loop over the indices is linear.
  module Bookmark
    LEAST_INDEX = 64

    # The byte offset of a character of valid text, or the end.
    def self.offset(string, index)
      return string._bytesize if index >= string._char_count

      start(string) unless @text && Risc.same?(@text._bytes, string._bytes) && @offset < string._bytesize
      @offset = @index = 0 if index < @index - (@index >> 2)
      offset = index >= @index ? string._skip_utf8(@offset, index - @index) : back(string, @offset, @index - index)
      @index = index
      @offset = offset
    end

    # While the copy shares the Bytes, nothing can write to them.
    def self.start(string)
      @text = string._unfrozen_copy
      @offset = @index = 0
    end

    def self.back(string, offset, count)
      while count > 0
        offset -= 1
        count -= 1 if string._byte(offset) & 0xc0 != 0x80
      end
      offset
    end
  end
end
