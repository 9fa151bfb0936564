module Parfait
  # Hands out memory.
  #
  # During the boot, cells are cut one after the other from the memory that follows the image, and
  # become part of it.
  module Heap
    CURSOR = Risc::FREE_STATE_OFFSET + 8 * Risc::WORD_BYTES
    LIMIT = CURSOR + Risc::WORD_BYTES
    CHUNK_BYTES = 0x100_0000
    CELL_MASK = 2 * Risc::WORD_BYTES - 1

    # The first call of the boot.
    signature %i[word], :value, inline: false
    def self.start_boot(image_end)
      Risc.poke_word(Risc.state, CURSOR, image_end)
      Risc.poke_word(Risc.state, LIMIT, -1)
      nil
    end

    # The last call of the boot. Gives the new end of the image. The state is not part of it.
    signature [], :word, inline: false
    def self.finish_boot = Risc.peek_word(Risc.state, CURSOR)

    # The first call of a program, on its main stack.
    signature %i[word], :value
    def self.start(_image_end) = nil

    # A cell with its Type and nothing else. The caller fills it before it allocates again.
    signature %i[value word], :value, inline: false, checks_stack: false
    def self.allocate(type, bytes)
      cell = refill((bytes + CELL_MASK) & ~CELL_MASK)
      Risc.poke_value(cell, 0, type)
      Risc.from_bits(cell)
    end

    # What inline allocation calls when the run of cells of this size is used up.
    signature %i[word], :word, inline: false, checks_stack: false, allocates: false
    def self.refill(bytes)
      cell = Risc.peek_word(Risc.state, CURSOR)
      if Risc.below?(Risc.peek_word(Risc.state, LIMIT), cell + bytes)
        cell = map(bytes + CHUNK_BYTES)
        Risc.poke_word(Risc.state, LIMIT, cell + bytes + CHUNK_BYTES)
      end
      Risc.poke_word(Risc.state, CURSOR, cell + bytes)
      cell
    end

    # Zeroed memory from the kernel: readable, writable, private and not reserved.
    signature %i[word], :word, inline: false, checks_stack: false, allocates: false
    def self.map(bytes)
      address = Risc.syscall(:mmap, 0, bytes, 3, 0x4022, -1, 0)
      Risc.syscall(:exit_group, 1) if Risc.below?(Risc.word(-4096), address)
      address
    end
  end
end
