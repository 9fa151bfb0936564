# frozen_string_literal: true

require_relative "../stringio"

# Terminals: their modes, their size and their cursor.
class IO
  # A `struct termios`: four words of flags, and the control characters.
  class ConsoleMode
    VERSION = "0.8.2"
    LAYOUT = "L4C20"
    GET = 0x5401
    SET = 0x5402
    INPUT = 0
    OUTPUT = 1
    CONTROL = 2
    LOCAL = 3
    TIME = 10
    LEAST = 11
    ECHO = 0o10
    private_constant :LAYOUT, :GET, :SET, :INPUT, :OUTPUT, :CONTROL, :LOCAL, :TIME, :LEAST, :ECHO

    def initialize(io)
      io.ioctl(GET, bytes = String.new)
      @fields = bytes.unpack(LAYOUT)
    end

    def initialize_copy(_other) = @fields = @fields.dup
    def apply_to(io) = io.ioctl(SET, @fields.pack(LAYOUT)) && io
    def echo? = @fields[LOCAL].anybits?(ECHO)

    def echo=(wanted)
      wanted ? change(LOCAL, 0, ECHO) : change(LOCAL, ECHO, 0)
    end

    def raw(**options) = dup.raw!(**options)

    # As `cfmakeraw` does. With `intr`, the keys that send signals still do.
    def raw!(min: nil, time: nil, intr: nil)
      change(INPUT, 0o2753, intr ? 0o2 : 0)
      change(OUTPUT, 0o1, intr ? 0o1 : 0)
      change(CONTROL, 0o460, 0o60)
      change(LOCAL, 0o100173, intr ? 0o1 : 0)
      @fields[LEAST] = min || (time ? 0 : 1)
      @fields[TIME] = ((time || 0) * 10).to_i
      self
    end

    def cooked!
      change(INPUT, 0, 0o2442)
      change(OUTPUT, 0, 0o1)
      change(LOCAL, 0, 0o100173)
      self
    end

    private

    def change(word, cleared, set) = @fields[word] = (@fields[word] & ~cleared) | set
  end

  def self.console(*message)
    return (@console&.close || (@console = nil)) if message == [:close]

    @console = File.open("/dev/tty", "r+").tap { |io| io.sync = true } if @console.nil? || @console.closed?
    message.empty? ? @console : @console.public_send(*message)
  rescue Errno::ENXIO, Errno::ENOENT
    nil
  end

  def console_mode = ConsoleMode.new(self)

  def console_mode=(mode)
    mode.apply_to(self)
  end

  def raw!(**options) = console_mode.raw!(**options).apply_to(self)
  def raw(**options, &) = in_console_mode(console_mode.raw!(**options), &)
  def cooked! = console_mode.cooked!.apply_to(self)
  def cooked(&) = in_console_mode(console_mode.cooked!, &)
  def noecho(&) = in_console_mode(console_mode.tap { |mode| mode.echo = false }, &)
  def echo? = console_mode.echo?

  def echo=(wanted)
    self.console_mode = console_mode.tap { |mode| mode.echo = wanted }
  end

  def getch(**options) = raw(**options, &:getc)

  def getpass(prompt = nil)
    out = equal?(STDIN) ? $stderr : self
    out.print(prompt) if prompt
    out.flush
    noecho(&:gets)&.chomp
  ensure
    out.write("\n")
  end

  def ttyname = tty? ? File.readlink("/proc/self/fd/#{fileno}") : nil

  def winsize = String.new.tap { |bytes| ioctl(0x5413, bytes) }.unpack("S2")

  def winsize=(size)
    ioctl(0x5414, [*size, 0, 0].first(4).pack("S4"))
  end

  def iflush = discard_queued(0)
  def oflush = discard_queued(1)
  def ioflush = discard_queued(2)
  def beep = self << "\a"
  def goto(row, column) = self << "\e[#{row + 1};#{column + 1}H"
  def goto_column(column) = self << "\e[#{column + 1}G"
  def cursor_up(count) = move_cursor(count, "A", "B")
  def cursor_down(count) = move_cursor(count, "B", "A")
  def cursor_right(count) = move_cursor(count, "C", "D")
  def cursor_left(count) = move_cursor(count, "D", "C")
  def scroll_forward(count) = move_cursor(count, "S", "T")
  def scroll_backward(count) = move_cursor(count, "T", "S")
  def erase_line(mode) = self << "\e[#{mode || 0}K"
  def erase_screen(mode) = self << "\e[#{mode || 0}J"
  def clear_screen = erase_screen(2).goto(0, 0)
  def cursor = raw { (self << "\e[6n").flush.gets("R") }&.scan(/\d+/)&.last(2)&.map { |digits| digits.to_i - 1 }

  def cursor=(place)
    goto(*place)
  end

  private

  def move_cursor(count, forward, back)
    return self if count.zero?

    self << "\e[#{count.abs}#{count.positive? ? forward : back}"
  end

  def discard_queued(queue)
    ioctl(0x540b, queue) if tty?
    self
  end

  def in_console_mode(mode)
    before = console_mode
    begin
      yield mode.apply_to(self)
    ensure
      before.apply_to(self)
    end
  end
end

class StringIO
  def getch(*) = getc

  def getpass(prompt = nil)
    print(prompt) if prompt
    gets&.chomp.tap { puts }
  end
end
