# frozen_string_literal: true

module Parfait
  # Exceptions and kills that one thread sends to another, which meets them at its next safe point.
  module Interrupts
    def self.add(thread, thrown)
      (thread._interrupts ||= [])._push(thrown)
      Scheduler.wake(thread)
    end

    signature %i[value value], :value, inline: false
    def self.deliver(thread, blocking)
      pending = thread._interrupts
      index = pending&.index do |thrown|
        timing = timing_of(thread, thrown)
        timing == :immediate || (blocking && timing == :on_blocking)
      end
      return unless index

      thrown = pending.delete_at(index)
      thread._interrupts = nil if pending.empty?
      Jump === thrown ? Threads.die(thread) : raise(thrown)
    end

    # As in CRuby, a kill counts as an Integer.
    def self.timing_of(thread, thrown)
      thread._interrupt_masks&.reverse_each do |mask|
        Ancestry.each_ancestor(Jump === thrown ? Integer : Objects.class_of(thrown)) do |ancestor|
          return mask[ancestor] if mask.key?(ancestor)
        end
      end
      :immediate
    end

    def self.masked(mask)
      thread = Scheduler.current
      outer = thread._interrupt_masks
      begin
        thread._interrupt_masks = [*outer, mask]
        deliver(thread, false)
        yield
      ensure
        thread._interrupt_masks = outer
        deliver(thread, false)
      end
    end

    def self.checked_mask(mask)
      mask = Convert.to_hash(mask)._copy
      mask.each_value do |timing|
        raise ArgumentError, "unknown mask signature" unless %i[immediate on_blocking never].include?(timing)
      end
      mask
    end

    # Holds back every interrupt until the block has ended.
    def self.deferred(&) = masked({ BasicObject => :never }, &)
  end
end
