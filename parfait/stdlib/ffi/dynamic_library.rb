# frozen_string_literal: true

module FFI
  CURRENT_PROCESS = USE_THIS_PROCESS_AS_LIBRARY = Object.new.freeze

  def self.map_library_name(name)
    name = name.to_s
    return Platform::LIBC if name == "c"
    return name if name.include?("/")

    name = "lib#{name}" unless name.start_with?("lib")
    name.end_with?(".so") || name.include?(".so.") ? name : "#{name}.so"
  end

  class DynamicLibrary
    RTLD_LAZY = 1
    RTLD_NOW = 2
    RTLD_NOLOAD = 4
    RTLD_DEEPBIND = 8
    RTLD_GLOBAL = 0x100
    RTLD_LOCAL = 0
    RTLD_NODELETE = 0x1000

    class Symbol < Pointer
      def initialize(name, address)
        super(address)
        @name = name
      end

      def inspect = "#<FFI::Library::Symbol name=#{@name} address=#{hexadecimal}>"
    end

    class << self
      def open(name, flags) = new(name, flags)

      def last_error
        text = Parfait::Foreign.call("dlerror", 0, 0)
        text.zero? ? +"" : Parfait::Native.get_text(text, 0, -1)
      end

      # The first of these libraries that opens, under its own name or the one that a file of it would have.
      def __first_of(names, flags)
        errors = []
        names.flat_map { |name| [name.to_s, FFI.map_library_name(name)].uniq }.each do |name|
          return find(name, flags)
        rescue LoadError => e
          errors << e.message
        end
        raise LoadError, errors.join(".\n")
      end

      private

      def find(name, flags)
        new(name, flags)
      rescue LoadError => e
        local = ["/usr/lib/", "/usr/local/lib/"].map { |folder| folder + name }.find { |path| File.file?(path) }
        other = named_by_script(e.message) || local
        other ? new(other, flags) : raise
      end

      # Where a development package has a linker script in place of a library, that names the real one.
      def named_by_script(message)
        _, path, reason = message.split(": ")
        return unless ["invalid ELF header", "file too short"].include?(reason)

        words = File.binread(path).tr("()", "  ").split
        words.each_cons(2).find { |command, _| %w[GROUP INPUT].include?(command) }&.last
      end
    end

    attr_reader :name

    def initialize(name, flags)
      @name = name ? Parfait::System.text(name) : "[current process]"
      flags = flags.to_i | RTLD_LAZY if flags.to_i.nobits?(RTLD_LAZY | RTLD_NOW)
      @handle = Parfait::Foreign.call("dlopen", name ? @name : 0, flags)
      raise LoadError, "Could not open library '#{@name}': #{last_error}" if @handle.zero?
    end

    def find_symbol(name)
      address = Parfait::Foreign.call("dlsym", @handle, Parfait::System.text(name))
      Symbol.new(name, address) unless address.zero?
    end
    alias find_function find_symbol
    alias find_variable find_symbol

    def last_error = DynamicLibrary.last_error
  end

  NativeLibrary = DynamicLibrary
end
