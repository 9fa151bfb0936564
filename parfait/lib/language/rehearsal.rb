# frozen_string_literal: true

module Parfait
  # The program's side of a rehearsal, in which it runs inside the compiler and can have code compiled for it.
  # `compiler/src/rehearsal` is the other side. The compiler sets `@on` only there.
  module Rehearsal
    HOST = -2
    # A rehearsed application lies under this, in so many nested folders named `_`.
    STAGE = "/solder/rehearsal"
    STAGE_DEPTH = 8

    def self.on? = @on

    # The path of the file that `require` or `load` means, which is now on offer, or nil.
    def self.find(sort, feature)
      (@paths ||= {}).fetch("#{sort} #{feature}") do |key|
        @paths[key] = ask(sort, Unwind.flatten(Unwind.locations), feature, "", 0, []) && Features.latest_offer
      end
    end

    # Has the block for a string kept.
    def self.compile(text, binding, file, line)
      call = Unwind.innermost_call
      file ||= "(eval at #{call._location_body._source_path}:#{call._location_line})"
      ask("eval", [call], text, file, line, binding.local_variables)
    end

    def self.foresee(value)
      ask("foresee", [], value, "(eval)", 1, []) if String === value
      value
    end

    # A statement of the main file has raised. Only a library that is missing ends the rehearsal.
    def self.pass_over(error)
      calls = Unwind.flatten(error._raised_at || [])
      ask("raised", calls, "#{error.backtrace&.first}: #{error.message[/.*/]} (#{error.class})", "", 0, [])
      return unless LoadError === error && String === (path = Variables.get(error, :@path))

      ask("fatal", [], path, "", 0, [])
      Linux.exit(1)
    end

    # The count of a loop's turns with one more, or nil if it has had enough. The compiler sets the limit as it goes.
    def self.next_turn(turns)
      turns = (turns || 0) + 1
      turns unless @most_turns && turns > @most_turns
    end

    # Asks each question once, as fields between null bytes. The answer is a body to run. Gives whether there was one.
    def self.ask(sort, locations, text, file, line, locals)
      own = locations.reject { |location| location._location_body._in_library }
      calls = own.map { |location| "#{location._location_body._source_path}:#{location._location_line}" }
      question = [sort, calls.join("\n"), file, line.to_s, locals.join(" "), text].map { |field| field.b }.join("\0")
      return false if (@asked ||= {}).key?(question)

      @asked[question] = true
      @answer = nil
      put(question)
      Start.run_file(@answer) if @answer
      @answer ? true : false
    end

    # The compiler adds its objects at the end of the heap, and says where that is then.
    signature %i[value], :value, inline: false
    def self.put(question)
      length = Risc.untag(question._bytesize)
      Heap.start_boot(Risc.syscall(:write, HOST, Risc.address(question._bytes), length, Heap.finish_boot))
    end

    # A text from the rehearsal, with what the block makes of the application's real folders in place of its own.
    def self.relocate(text)
      return text if Features.in_place?

      first, *rest = text.b.split(STAGE, -1)
      rest.each do |piece|
        depth = 0
        depth += 1 while depth < STAGE_DEPTH && piece.byteslice(depth * 2, 2) == "/_"
        first << yield(Features.path_of("../" * (STAGE_DEPTH - depth))).b << piece.byteslice((depth * 2)..)
      end
      first ? first.force_encoding(text.encoding) : text
    end
  end

  # The strings of code that the rehearsal found.
  module KeptCode
    # A path in a string of code is written either as it is, or as in a literal.
    def self.add(offer)
      text = offer._offered_text
      plain = Rehearsal.relocate(text) { |folder| folder.count("\"'\\\\#") > 0 ? "\0" : folder }
      quoted = %i[dump inspect].map do |way|
        Rehearsal.relocate(text) { |folder| (way == :dump ? folder.dump : folder.inspect)[1..-2] }
      end
      [plain, *quoted].uniq.each { |form| ((@offers ||= {})[key(form)] ||= [])._push(offer) }
      offer
    end

    # The address in the name of an anonymous class differs in every run. Only in a warning may it be the rehearsal's.
    def self.key(text)
      return text.b unless text.include?("#<")

      text.b.lines.map { |line| line.include?("warn ") ? without_addresses(line) : line }.join
    end

    def self.without_addresses(line)
      %w[#<Class:0x #<Module:0x].inject(line) do |shorter, start|
        first, *rest = shorter.split(start, -1)
        [first, *rest.map { |piece| piece._peek_byte(16) == 62 ? piece.byteslice(16..) : piece }].join(start)
      end
    end

    def self.find(text, binding, file, line)
      Rehearsal.compile(text, binding, file, line) if Rehearsal.on?
      fitting = @offers && @offers[key(text)]&.select { |offer| offer._fits?(binding) }
      return nil unless fitting

      fitting.find { |offer| offer._written_at?(file, line) } ||
        (fitting.first unless %w[__FILE__ __LINE__ __dir__].any? { |word| text.include?(word) })
    end
  end

  module Runtime
    def self.foresee_code(value) = Rehearsal.foresee(value)
    def self.pass_over(error) = Rehearsal.pass_over(error)
    def self.next_turn(turns) = Rehearsal.next_turn(turns)
    def self.relocated(text) = Rehearsal.relocate(text) { |folder| folder }

    def self.keep_code(text, doubtful, needed, place)
      offer = Evaluator.new_offer(text, doubtful)
      offer._needed_locals = needed
      offer._offered_place = place
      KeptCode.add(offer)
    end
  end
end
