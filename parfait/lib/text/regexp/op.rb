# frozen_string_literal: true

module Parfait
  module Pattern
    # The matcher's instructions. Each is a word and its operands. Targets and data are given by their distance in bytes
    # from the instruction, and registers by their byte offset. A table has a byte for each byte of text: zero if no
    # member starts with it, and PARTLY if the member list (a count and sorted edges) must be asked.
    module Op
      BYTE = 0 # byte
      SET = 1 # table
      RUN = 2 # table, fewest, most or -1, the table of what may follow or 0 if nothing need be given back, 0
      KEEP = 3 # register: it takes the position, and is not restored
      SPLIT = 4 # the target to try later, the table of what may come next or 0
      BRANCH = 5 # as SPLIT, for a target that cannot start with anything in the table
      JUMP = 6 # target
      TEXT = 7 # data, length
      MATCH = 8
      ADVANCE = 9 # a table or 0: the search moves past the bytes in it, and one more
      SEEK = 10 # table of first bytes, 0, 0
      SEEK_TEXT = 11 # data, length, how far the match starts from it
      GIVE_UP = 12
      WIDE_SET = 13 # table, members
      WIDE_RUN = 14 # as RUN, with members last
      BOUNDARY = 15 # table, members or 0, 1 if one is wanted or 0 if none is
      ANCHOR = 16 # one of the kinds below
      SAVE = 17 # register: it takes the position
      MARK = 18 # register: it takes the height of the stack
      CUT = 19 # register: drops the choices above that height
      REWIND = 20 # register
      FAIL = 21
      RETREAT = 22 # characters, 1 if the text is UTF-8
      JUMP_IF_HERE = 23 # target, register
      JUMP_UNLESS_BELOW = 24 # target, register, number
      ASSIGN = 25 # register, another register or 0, a number to add
      REPEAT_GROUP = 26 # the register of its start, 1 to ignore case
      CALL = 27 # target, first scratch register, the end of the registers
      RETURN = 28 # first scratch register, the end of the registers
      REMEMBER = 29 # the point's number, the target to take if it is known to get through, or 0
      LOWER = 30 # register: it becomes the position if that is lower or it is zero, and is not restored
      FAIL_UNLESS_BEFORE = 31 # register

      TEXT_START = 0
      SEARCH_START = 1
      LINE_START = 2
      TEXT_END = 3
      LINE_END = 4
      LAST_LINE_END = 5

      PARTLY = 2
    end
  end
end
