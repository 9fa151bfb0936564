# frozen_string_literal: true

module Parfait
  # The files of a program. The compiler finds them and names them relative to the main file's folder.
  module Features
    # `folder` is nil unless the program runs straight from its source. `built_in` is names between spaces.
    def self.start(main, folder, built_in)
      @main = main
      @folder = folder
      @typed = main if folder
      @built_in = built_in
    end

    def self.folder = @folder ||= File.dirname(File.readlink("/proc/self/exe"))
    def self.path_of(name) = name == @typed ? name.dup : File.expand_path(name, folder)
    def self.folder_of(name) = name == @typed && name != "-e" ? folder.dup : File.dirname(path_of(name))
    def self.program_name = @program_name ||= path_of(@main)
    def self.first_name = @first_name ||= path_of(@main).freeze
    def self.rename_program(name) = @program_name = Convert.to_str(name)._unfrozen_copy
    def self.loaded = @loaded ||= []
    def self.load_path = @load_path ||= []

    # Makes a compiled file known by the name that an `autoload` gives it.
    def self.offer(feature, name, loader) = (@offered ||= {})[feature] = [name, loader]

    def self.loaded?(feature)
      name, = @offered && @offered[feature]
      name ? loaded.include?(path_of(name)) : false
    end

    # For a name that the compiler did not find, or could not know.
    def self.require(feature)
      _, loader = @offered && @offered[feature]
      return loader.call if loader
      return false if @built_in.include?(" #{feature.delete_suffix(".rb")} ")

      missing(feature)
    end

    def self.missing(feature)
      error = LoadError.new("cannot load such file -- #{feature}")
      Variables.set(error, :@path, feature)
      raise error
    end

    def self.name_from(path) = Convert.to_str(Convert.responds?(path, :to_path) ? path.to_path : path)
  end

  # `require`, `__FILE__` and `__dir__`.
  module Runtime
    def self.start_program(main, folder, built_in) = Features.start(main, folder, built_in)
    def self.source_file(name) = Features.path_of(name)
    def self.source_directory(name) = Features.folder_of(name)
    def self.offer_feature(feature, name, loader) = Features.offer(feature, name, loader)
    def self.forget_feature(name) = Features.loaded.delete(Features.path_of(name))

    def self.first_require?(name)
      path = Features.path_of(name)
      !Features.loaded.include?(path) && Features.loaded._push(path)
    end

    # `DATA` is a file without a name that holds the source from `offset` on.
    def self.define_data(text)
      file = File.open("/tmp", File::RDWR | File::TMPFILE, 0o600)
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

# The compiler replaces each of these calls whose file it finds. These are what is left.
module Kernel
  module_function

  def require(feature) = Features.require(Features.name_from(feature))
  def load(path, _wrap = false) = Features.missing(Features.name_from(path))
  def autoload(name, feature) = Constants.innermost(Runtime.take_scope).autoload(name, feature)
  def autoload?(name, inherit = true) = Constants.innermost(Runtime.take_scope).autoload?(name, inherit)

  def require_relative(feature)
    place = Features.path_of(Unwind.frames(Unwind.locations).first.first)
    Features.require(File.expand_path(Features.name_from(feature), File.dirname(place)))
  end
end
