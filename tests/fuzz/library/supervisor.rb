# frozen_string_literal: true

# Runs seeds in a child process, and reports those that kill it or keep it busy. It then goes on in a new child.
class Supervisor
  SECONDS = 2
  # A child that waits uses no processor time.
  WAITING_SECONDS = 30
  NOTE_BYTES = 600

  # A fuzzer has `try(seed) { |text| }`, which yields what it is about to do, and `endless?(text)`.
  def initialize(fuzzer)
    @fuzzer = fuzzer
    @note = File.open("note", "w+b")
    @faults = 0
    @seen = Set.new
  end

  def run(seeds)
    seed = seeds.begin
    while seeds.cover?(seed)
      status = wait(fork { work(seed...seeds.end) })
      last, text = @note.pread(NOTE_BYTES, 0).rstrip.split(" ", 2)
      break if status.success? && last == "done"

      report(last, text, status)
      seed = Integer(last) + 1
    end
    puts "#{seeds.size} seeds, #{@faults} faults"
    @faults.zero?
  end

  private

  def work(seeds)
    $stdout.reopen(File::NULL, "w")
    $stderr.reopen("errors", "w")
    seeds.each do |seed|
      Process.setrlimit(:CPU, Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID).ceil + SECONDS, 1 << 20)
      @fuzzer.try(seed) { |text| note("#{seed} #{text}") }
    end
    GC.start
    note("done")
    exit!(true)
  rescue Exception => e
    $stderr.puts "check failed: #{e.class} in #{e.backtrace.first[/in .*/]}" # rubocop:disable Style/StderrPuts
    exit!(false)
  end

  def note(text) = @note.pwrite(text.b.ljust(NOTE_BYTES), 0)

  def wait(child)
    before = nil
    waiter = Thread.new { Process.wait2(child).last }
    until waiter.join(WAITING_SECONDS)
      Process.kill(:KILL, child) if before == @note.pread(NOTE_BYTES, 0)
      before = @note.pread(NOTE_BYTES, 0)
    end
    waiter.value
  end

  def report(seed, text, status)
    hung = Signal.list.values_at("XCPU", "KILL").include?(status.termsig)
    return puts "seed #{seed} was stopped, and may be endless in CRuby too: #{text}" if hung && @fuzzer.endless?(text)

    @faults += 1
    errors = File.binread("errors")[/(heap )?check failed.*/m].to_s.lines.grep_v(/^qemu|\.rb:/).map(&:strip)
    return unless errors.empty? || @seen.add?(errors)

    puts "seed #{seed} #{hung ? "hangs" : "crashes"}: #{text}"
    puts "    #{errors.join(" < ")}" unless errors.empty?
  end
end
