# frozen_string_literal: true

module Parfait
  # A call in the source. Calls that were inlined share a Message, and are linked here.
  class Location
    slots :location_body, :location_line, :inlined_at

    def _text = "#{Features.shown(@location_body._source_path)}:#{@location_line}"

    # As in "block (2 levels) in Shape#area". Unless `qualified`, without the class.
    def _label(qualified)
      Risc.counting
      body = @location_body
      depth = 0
      while Risc.same?(body._body_kind, :block)
        body = body._enclosing
        depth += 1
      end
      base = _label_of(body, qualified)
      return base if depth < 1

      depth < 2 ? "block in #{base}" : "block (#{depth} levels) in #{base}"
    end

    def _label_of(body, qualified)
      case body._body_kind
      when :file then body._body_name._string._unfrozen_copy
      when :singleton_class then "singleton class"
      when :method then "#{_owner_prefix(body) if qualified}#{body._body_name}"
      else "<#{body._body_kind}:#{body._body_name}>"
      end
    end

    def _owner_prefix(body)
      return body._library_prefix if body._in_library

      owner = body._latest_scope._running_entry._home
      named = owner._singleton ? owner._attached_object : owner
      "#{named._module_name}#{owner._singleton ? "." : "#"}" if Module === named && !Constants.temporary?(named)
    end
  end
end
