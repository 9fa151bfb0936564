# frozen_string_literal: true

module Parfait
  # Closes the descriptors of IOs and Dirs that were collected while open.
  module Orphans
    FIRST_SWEEP = 64

    # A Channel that changes hands is watched for its new owner only.
    def self.watch(owner, channel)
      watched = channel._channel_owner
      channel._channel_owner = Weak.to(owner)
      return if watched

      sweep if (@channels ||= []).size >= (@next_sweep || FIRST_SWEEP)
      @channels._push(channel)
    end

    def self.sweep
      channels = @channels || []
      @channels = []
      channels._each_own do |channel|
        next unless channel._descriptor

        channel._channel_owner._gone? ? channel._release(!channel._keeps_descriptor, false) : @channels._push(channel)
      end
      @next_sweep = (@channels.size * 2) + FIRST_SWEEP
    end

    # Makes a call that needs a new descriptor, and makes it again after a collection if there is none left.
    def self.making_room
      result = yield
      return result unless result == -System::EMFILE || result == -System::ENFILE

      GC.start
      sweep
      yield
    end
  end
end
