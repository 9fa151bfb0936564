# frozen_string_literal: true

module Parfait
  # A reference that keeps nothing alive. Its target never changes, so it is never older than that, and only the
  # collection that marks it has to look at it.
  class Weak
    # `referent` is unset once the object has been collected.
    slots :referent, :next_waiting

    # Its Type is an ordinary one, so it does keep its target.
    class Lasting < Weak
    end

    REFERENT = Risc::FIRST_SLOT * Risc::WORD_BYTES
    NEXT_WAITING = REFERENT + Risc::WORD_BYTES

    _instance_type._words = Marker::WEAK

    # CRuby has these in the word itself, so they never go.
    def self.lasting?(object)
      !Risc.object?(object) || Float === object || Symbol === object || (Integer === object && object.bit_length < 63)
    end

    def self.to(object)
      type = lasting?(object) ? Lasting._instance_type : _instance_type
      weak = Heap.allocate(type, NEXT_WAITING + Risc::WORD_BYTES)
      Risc.store_slot(weak, 1, nil)
      weak._next_waiting = nil
      weak._referent = object
      weak
    end

    def _gone? = Risc.unset?(@referent)
    def _target = Risc.unset?(@referent) ? nil : @referent

    signature %i[word], :value, inline: true
    def self.add_waiting(weak)
      Risc.poke_word(weak, NEXT_WAITING, State.get(State::WAITING_WEAKS))
      State.set(State::WAITING_WEAKS, weak)
    end

    signature [], :value, inline: true
    def self.clear_waiting
      while (weak = State.get(State::WAITING_WEAKS)) != 0
        State.set(State::WAITING_WEAKS, Risc.peek_word(weak, NEXT_WAITING))
        cell = Risc.peek_word(weak, REFERENT)
        next if Risc.below?(cell, State.get(State::IMAGE_END)) || cell & Risc::IMMEDIATE_MASK != 0

        Risc.poke_word(weak, REFERENT, 0) unless Page.marked?(cell)
      end
    end
  end
end
