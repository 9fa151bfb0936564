# frozen_string_literal: true

# What libraries ask of RubyGems as they run. The gems themselves are chosen when the program is compiled.
module Gem
  VERSION = "4.0.0"

  class LoadError < ::LoadError
    attr_accessor :name, :requirement
  end

  class MissingSpecError < LoadError; end

  autoload :Version, "rubygems/version"
  autoload :Requirement, "rubygems/requirement"
  autoload :Deprecate, "rubygems/deprecate"

  class << self
    def win_platform? = false
    def java_platform? = false
    def ruby_version = Version.new(RUBY_VERSION)
    def rubygems_version = Version.new(VERSION)

    def find_files(pattern, _check_load_path = true)
      $:.flat_map { |folder| Dir.glob("#{pattern}{,.rb}", base: folder).map { File.join(folder, _1) } }.uniq
    end
    alias find_latest_files find_files
  end
end

module Kernel
  private

  def gem(_name, *_requirements) = true
end
