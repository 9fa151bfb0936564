# frozen_string_literal: true

class Thread
  class Backtrace
    # One line of a backtrace.
    class Location
      slots :frame_path, :frame_line, :frame_label, :frame_base_label

      def self._allocate = _refuse_allocation

      # `place` is the program's call, and `call` the one that is shown there.
      def self._frame(place, call)
        frame = Risc.instantiate(Location)
        frame._frame_path = place._location_body._source_path
        frame._frame_line = place._location_line
        frame._frame_label = call._label(true)
        frame._frame_base_label = call._label(false)
        frame
      end

      def path = Features.shown(@frame_path)
      def absolute_path = @frame_path.start_with?("(", "=") ? nil : Features.path_of(@frame_path)
      def lineno = @frame_line
      def label = @frame_label
      def base_label = @frame_base_label.partition(" in ").then { |head, _, base| base.empty? ? head : base }
      def to_s = "#{path}:#{@frame_line}:in '#{@frame_label}'"
      def inspect = to_s.inspect
    end

    def self.limit = -1
  end
end

module Parfait
  # Makes the runtime's Locations into those that programs see.
  module Backtraces
    def self.places(locations) = Unwind.frames(locations)

    def self.lines(places)
      lines = []
      places._each_indexed { |place, _| lines._push(place.to_s) if Thread::Backtrace::Location === place }
      lines
    end

    # The calls in progress. The program's innermost one is at 0.
    def self.callers(start, length) = part(places(Unwind.locations), start, length)

    def self.part(all, start, length)
      return all[start] if Range === start && length.nil?

      start = Convert.to_long(start)
      raise ArgumentError, "negative level (#{start})" if start < 0
      return all[start..] if length.nil?

      length = Convert.to_long(length)
      raise ArgumentError, "negative size (#{length})" if length < 0

      all[start, length]
    end
  end
end

# Who called.
module Kernel
  module_function

  def caller_locations(start = 1, length = nil) = Backtraces.callers(start, length)
  def caller(start = 1, length = nil) = Backtraces.callers(start, length)&.map { |place| place.to_s }
end
