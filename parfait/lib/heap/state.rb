# frozen_string_literal: true

module Parfait
  # The raw words at the state register that the heap and the stacks use. All start as zero.
  module State
    WORD = Risc::WORD_BYTES
    FIRST = Risc::FREE_STATE_OFFSET + (8 * WORD)

    # Where the next cell of the image goes. Zero once the boot is over.
    BOOT_CURSOR = FIRST
    # Every collected object lies at or above this address.
    IMAGE_END = FIRST + WORD

    PAGE_TABLE = FIRST + (2 * WORD)
    LOWEST_PAGE = FIRST + (3 * WORD)
    PAGES_END = FIRST + (4 * WORD)
    PAGE_CURSOR = FIRST + (5 * WORD)
    SPAN_CURSOR = FIRST + (6 * WORD)
    MAPPED_BYTES = FIRST + (7 * WORD)
    IDLE_BYTES = FIRST + (8 * WORD)
    # Whether the span that was taken last holds only zeros.
    ZEROED = FIRST + (9 * WORD)
    RESERVE = FIRST + (10 * WORD)
    # Whether the program is living on the reserve, and NoMemoryError is still to be raised.
    EXHAUSTED = FIRST + (11 * WORD)
    FIRST_PAGE = FIRST + (12 * WORD)

    MARK_STACK = FIRST + (13 * WORD)
    MARK_STACK_TOP = FIRST + (14 * WORD)
    MARK_STACK_END = FIRST + (15 * WORD)
    ONE_ROOT = FIRST + (16 * WORD)
    WAITING_SEGMENTS = FIRST + (17 * WORD)
    WAITING_WEAKS = FIRST + (18 * WORD)
    FULL = FIRST + (19 * WORD)

    STRESS = FIRST + (20 * WORD)
    DISABLED = FIRST + (21 * WORD)
    YOUNG_BYTES = FIRST + (22 * WORD)
    YOUNG_LIMIT = FIRST + (23 * WORD)
    OLD_BYTES = FIRST + (24 * WORD)
    OLD_LIMIT = FIRST + (25 * WORD)
    MINORS_LEFT = FIRST + (26 * WORD)

    MINOR_COUNT = FIRST + (27 * WORD)
    FULL_COUNT = FIRST + (28 * WORD)
    YOUNG_OBJECTS = FIRST + (29 * WORD)
    OLD_OBJECTS = FIRST + (30 * WORD)
    USED_BYTES = FIRST + (31 * WORD)

    # The Message that waits while the system stack is in use.
    SYSTEM_CALLER = FIRST + (32 * WORD)
    # Where the main fiber stopped, or zero while it runs.
    MAIN_MESSAGE = FIRST + (33 * WORD)
    MAIN_LIMIT = FIRST + (34 * WORD)
    # Whether SystemStackError is being raised, for which the stack has more room.
    OVERFLOWING = FIRST + (35 * WORD)
    # The function that takes what is thrown past a fiber's first Message.
    ESCAPE = FIRST + (36 * WORD)
    POLLS_LEFT = FIRST + (37 * WORD)
    # On 64 bits, where the kernel last gave memory.
    LAST_MAPPED = FIRST + (38 * WORD)
    # How much larger the nursery is for the sake of survivors.
    ALLOWANCE = FIRST + (39 * WORD)
    # Whether the mark stack could not grow, and was emptied instead.
    MARKS_DROPPED = FIRST + (40 * WORD)
    # How many tries at making a NoMemoryError are under way.
    REFUSALS = FIRST + (41 * WORD)
    RESERVE_LEFT = FIRST + (42 * WORD)

    # Two doubles, and a `timespec`.
    EARLIER_OBJECTS = FIRST + (44 * WORD)
    COLLECTION_SECONDS = EARLIER_OBJECTS + 8
    CLOCK = COLLECTION_SECONDS + 8

    # Room for what one system call reads or writes.
    SCRATCH = CLOCK + 16
    SCRATCH_BYTES = 64

    # For each size class, the first of its pages that have free cells.
    OPEN_PAGES = SCRATCH + SCRATCH_BYTES

    signature %i[word], :word, inline: true
    def self.get(offset) = Risc.peek_word(Risc.state, offset)

    signature %i[word word], :value, inline: true
    def self.set(offset, word) = Risc.poke_word(Risc.state, offset, word)

    signature %i[word word], :value, inline: true
    def self.add(offset, word) = set(offset, get(offset) + word)
  end
end
