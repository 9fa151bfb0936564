# frozen_string_literal: true

module Parfait
  # Lays text out within a width, after Oppen's algorithm. A *break* is a place where a line may end, and the breaks
  # of one *group* are taken all or none. Text waits until the line overflows; the outermost open group then breaks.
  #
  # The public methods are those that a program's `pretty_print` may call.
  class LineBreaker
    # `waiting` counts its breaks that are not yet written.
    class Group
      slots :depth, :waiting, :broken
    end

    # Text, or a break if it has a group.
    class Piece
      slots :text, :width, :group, :indent
    end

    # undecided   for each depth, the groups that may still have to break
    slots :output, :limit, :column, :pieces, :pending_width, :indent, :group, :undecided

    def _open_lines(limit)
      @output = +""
      @limit = limit
      @column = @pending_width = @indent = 0
      @pieces = []
      @undecided = []
      @group = _open_group(0)
      self
    end

    def _finish
      _write_next until @pieces.empty?
      @output
    end

    def text(string, width = string.length) = _add(string, width, nil)

    def breakable(separator = " ", width = separator.length)
      _add(separator, width, @group)
      _write_next while @group._broken && !@pieces.empty?
    end

    def fill_breakable(separator = " ", width = separator.length) = group { breakable(separator, width) }

    def group(indent = 0, open = "", close = "", open_width = open.length, close_width = close.length, &)
      text(open, open_width)
      outer = @group
      @group = _open_group(outer._depth + 1)
      begin
        nest(indent, &)
      ensure
        _settle(@group)
        @group = outer
      end
      text(close, close_width)
    end

    def nest(indent)
      @indent += indent
      yield
    ensure
      @indent -= indent
    end

    def _open_group(depth)
      group = Risc.instantiate(Group)
      group._depth = depth
      group._waiting = 0
      (@undecided[depth] ||= [])._push(group)
      group
    end

    def _settle(group)
      @undecided._at(group._depth).delete(group) if group._waiting == 0
    end

    def _add(string, width, group)
      piece = Risc.instantiate(Piece)
      piece._text = string
      piece._width = width
      piece._group = group
      piece._indent = @indent
      group._waiting += 1 if group
      @pieces._push(piece)
      @pending_width += width
      return _write_next if @pieces._size == 1 && !group

      _make_fit unless group&._broken
    end

    def _make_fit
      while @column + @pending_width > @limit && (group = _break_outermost)
        _write_next while group._waiting > 0
        _write_next until @pieces.empty? || @pieces._at(0)._group
      end
    end

    # The groups around the one that breaks must break too, when they come to it.
    def _break_outermost
      @undecided._each_own do |groups|
        index = groups.rindex { |group| group._waiting > 0 }
        chosen = index ? [groups.delete_at(index)] : groups.shift(groups._size)
        chosen._each_own { |group| group._broken = true }
        return chosen._at(0) if index
      end
      nil
    end

    def _write_next
      piece = @pieces._shift
      @pending_width -= piece._width
      group = piece._group
      group._waiting -= 1 if group
      if group&._broken
        @output << "\n" << (" " * piece._indent)
        @column = piece._indent
      else
        _settle(group) if group
        @output << piece._text
        @column += piece._width
      end
    end
  end
end
