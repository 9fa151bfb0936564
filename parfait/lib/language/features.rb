# frozen_string_literal: true

module Parfait
  # The files of a program. The compiler finds them and names them relative to the main file's folder.
  module Features
    # `folder` and `given`, the main file as the command named it, are nil unless the program runs straight from its
    # source. `built_in` is names between spaces, and `folders` is names between null bytes.
    def self.start(main, folder, given, built_in, folders)
      @main = main
      @folder = folder
      @given = given
      @built_in = built_in
      @folders = folders
    end

    def self.folder = @folder ||= parent(System.link_target("/proc/self/exe"))
    def self.main_name = @main
    def self.search(folders) = @folders = folders
    def self.uses_installation? = !@folders.end_with?("/solder/stdlib")
    def self.in_place? = @given ? true : false

    # The parent of the root is empty here, since a slash will follow it.
    def self.parent(path)
      Risc.counting
      length = path._bytesize - 1
      length -= 1 while length > 0 && path._byte(length) != 47
      part(path, 0, length)
    end

    # The bytes of a name from `start` up to `stop`, if there are any.
    def self.part(name, start, stop = name._bytesize)
      Risc.counting
      text = String._buffer(0, name._encoding)
      start < stop ? text._append_part(name, start, stop - start) : text
    end

    # A name that starts with `=` or `(` was given to code in a string.
    signature %i[value], :value, inline: false
    def self.path_of(name)
      case name._peek_byte(0)
      when 61 then return part(name, 1)
      when 40 then return evaluated_name(name)
      when 47 then return name._unfrozen_copy
      end
      base = folder
      while name._peek_byte(0) == 46 && name._peek_byte(1) == 46 && (name._bytesize == 2 || name._byte(2) == 47)
        base = parent(base)
        name = part(name, 3)
      end
      Risc.same?(name._bytesize, 0) ? base._unfrozen_copy : "#{base}/#{name}"
    end

    def self.evaluated_name(name)
      Risc.counting
      return name._unfrozen_copy unless name._bytesize > 9 && part(name, 0, 9)._same_bytes?("(eval at ")

      colon = name._bytesize - 1
      colon -= 1 while colon > 9 && name._byte(colon) != 58
      "(eval at #{file_of(part(name, 9, colon))}#{part(name, colon)}"
    end

    # `__FILE__`
    def self.file_of(name) = @given && name._same_bytes?(@main) ? @given._unfrozen_copy : path_of(name)

    # How backtraces and warnings name a file.
    def self.shown(name) = @main && name._same_bytes?(@main) ? (@given || name)._unfrozen_copy : path_of(name)

    def self.first_name = @first_name ||= Objects.freeze(file_of(@main))
    def self.program_name = @program_name ||= file_of(@main)
    def self.loaded = @loaded ||= []
    def self.load_path = @load_path ||= first_load_path
    def self.offered = @offered ||= {}
    def self.offer(path, runner) = offered[@latest_offer = path] = runner
    def self.latest_offer = @latest_offer

    # The path of a file that was compiled in, by each other path that leads to it.
    def self.aliases = @aliases ||= {}

    def self.rename_program(name)
      Linux.retitle(@program_name = Convert.to_str(name)._unfrozen_copy)
      @program_name
    end

    # The mark of the thread that is loading each path.
    def self.loading = @loading ||= {}
    def self.foreign?(mark) = mark && !Risc.same?(mark, Scheduler.mark)

    # Waits for as long as the block gives the mark of another thread.
    def self.await
      Kernel.sleep(0.001) while foreign?(yield)
    end

    def self.first_load_path
      folders = @folders.split("\0").map { |name| path_of(name) }
      Copies.copy_methods(LoadPathMethods, Classes.singleton_of(folders))
      folders
    end

    # Whether the file is to be run now. If so, `finish` must follow.
    def self.start_once(path)
      await { loading[path] }
      return false if loaded.include?(path)
      return loading[path] = Scheduler.mark unless loading.key?(path)

      Errors.warning("loading in progress, circular require considered harmful - #{path}") if $VERBOSE
      false
    end

    def self.finish(path, completed)
      loading.delete(path)
      loaded._push(Objects.freeze(path)) if completed
    end

    def self.candidates(name)
      return [File.expand_path(name)] if name.start_with?("/", "./", "../", "~")

      load_path.map { |entry| File.expand_path(name, name_from(entry)) }
    end

    # The path of the file that is compiled in or loaded under one of these, or nil.
    def self.first_known(paths)
      paths.each do |given|
        path = aliases[given] || given
        return path if on_hand?(path)
        return File.realpath(path) if File.file?(path)
      end
      nil
    end

    def self.resolve(feature)
      return first_known(["/solder/stdlib/#{feature.delete_suffix(".so")}.rb"]) if feature.end_with?(".so")

      first_known(candidates(feature.end_with?(".rb") ? feature : "#{feature}.rb"))
    end

    def self.loaded?(feature)
      path = resolve(feature)
      path ? loaded.include?(path) || Risc.same?(loading[path], Scheduler.mark) : false
    end

    def self.on_hand?(path) = offered.key?(path) || loaded.include?(path) || loading.key?(path)

    def self.require(feature)
      stem = feature.delete_suffix(".rb")
      return false if loaded.include?("#{stem}.rb") || candidates("#{stem}.rb").any? { |path| loaded.include?(path) }

      # The installation's own files of these names are for its own engine and machine. Only `pp` adds something.
      built_in = @built_in.include?(" #{stem} ")
      path = resolve(feature) if !built_in || stem == "pp"
      return false if path.nil? && (built_in || loaded.include?(feature))

      path = Rehearsal.find(path ? "load" : "require", path || feature) if Rehearsal.on? && !on_hand?(path)
      return false unless start_once(path || missing(feature))

      begin
        run(path)
        completed = true
      ensure
        finish(path, completed)
      end
    end

    # A constant whose file fails is still to be loaded. One that its file does not define is gone.
    def self.autoload(entry)
      await { entry._loading_thread }
      return if entry._loading_thread || !Risc.unset?(entry._constant_value) || entry._autoloader.nil?

      begin
        entry._loading_thread = Scheduler.mark
        fresh = Objects.main.__send__(:require, entry._autoload_path)
      ensure
        entry._loading_thread = nil
      end
      entry._autoloader = nil
      return unless fresh && Risc.unset?(entry._constant_value)

      Constants.remove(entry._constant_owner, entry)
      shown = Constants.qualified(entry._constant_owner, entry._constant_name)
      Errors.warning("Expected #{entry._autoload_path} to define #{shown} but it didn't") if $VERBOSE
    end

    # `wrap` is the module that the file's definitions go to, or nil.
    def self.load(name, wrap)
      path = first_known(candidates(name)._push(File.expand_path(name)))
      path = Rehearsal.find("load", path || name) if Rehearsal.on? && !offered.key?(path)
      run(path || missing(name), wrap)
      true
    end

    def self.run(path, wrap = nil)
      runner = offered[path]
      raise NotImplementedError, "#{path} was not compiled into this program; build it with --with" unless runner

      @wrap = wrap && [Objects.main.clone.extend(wrap), Scope.wrapped(wrap)]
      runner.call
    end

    # The `self` and the Scope for the file that is about to run, if it is wrapped.
    def self.take_wrap
      wrap = @wrap
      @wrap = nil
      wrap
    end

    def self.missing(feature)
      error = LoadError.new("cannot load such file -- #{feature}")
      Variables.set(error, :@path, feature)
      raise error
    end

    def self.name_from(path) = System.path(path)
  end

  # The singleton methods of `$LOAD_PATH`.
  module LoadPathMethods
    def resolve_feature_path(feature)
      path = Features.resolve(Features.name_from(feature))
      path && [:rb, path]
    end
  end

  # `require`, `__FILE__` and `__dir__`.
  module Runtime
    def self.start_program(main, folder, given, built_in, folders)
      Features.start(main, folder, given, built_in, folders)
    end

    def self.source_file(name) = Features.file_of(name)
    def self.source_directory(name) = File.dirname(Features.path_of(name))
    def self.offer_file(name, runner) = Features.offer(Features.path_of(name), runner)
    def self.alias_file(other, name) = Features.aliases[Features.path_of(other)] = Features.path_of(name)
    def self.set_load_path(folders) = Features.search(folders)
    def self.first_require?(name) = Features.start_once(Features.path_of(name))
    def self.finish_require(name, error) = Features.finish(Features.path_of(name), error.nil?)

    # `DATA` is a file without a name that holds the source from `offset` on.
    def self.define_data(text)
      file = File.for_fd(System.check(Linux.memory_file), "r+")
      file.write(text)
      file.rewind
      Constants.set(Object, :DATA, file)
    end
  end

  Globals.define_computed(:$LOAD_PATH) { Features.load_path }
  Globals.define_computed(:$LOADED_FEATURES) { Features.loaded }
  Globals.define_computed(:$PROGRAM_NAME) { Features.program_name }
  Globals.define(:$PROGRAM_NAME) { |name, _| Features.rename_program(name) }
  Globals.add_alias(:$0, :$PROGRAM_NAME)
  Globals.add_alias(:$:, :$LOAD_PATH)
  Globals.add_alias(:$-I, :$LOAD_PATH)
  Globals.add_alias(:$", :$LOADED_FEATURES)
end

# The compiler replaces each `require` of a known name. These serve the other calls, from the files that were offered.
module Kernel
  module_function

  def require(feature) = Features.require(Features.name_from(feature))
  def autoload(name, feature) = Constants.innermost(Runtime.take_scope).autoload(name, feature)
  def autoload?(name, inherit = true) = Constants.innermost(Runtime.take_scope).autoload?(name, inherit)

  def load(path, wrap = false)
    wrap = Classes.make_module(Module) if wrap && !(Module === wrap && !(Class === wrap))
    Features.load(Features.name_from(path), wrap || nil)
  end

  def require_relative(feature)
    feature = Features.name_from(feature)
    place = Features.path_of(Unwind.innermost_call._location_body._source_path)
    raise LoadError, "cannot infer basepath" if place.start_with?("(")

    Features.require(File.expand_path(feature, File.dirname(place)))
  end
end
