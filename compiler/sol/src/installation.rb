# Prints the libraries that this Ruby can require, one a line, in the order in which it would look in them. The fields
# are between tabs: the sort, the name, the version, the root, the folders and the `name-version` of each dependency,
# the last two between null bytes. The one argument, if any, is a Gemfile.lock.
require "rbconfig"

def show(sort, name, version = "", root = "", folders = [], needs = [])
  puts [sort, name, version, root, folders.join("\0"), needs.join("\0")].join("\t")
end

def show_gem(spec, among)
  needs = spec.runtime_dependencies.filter_map { |need| among.find { |other| need.match?(other.name, other.version) } }
  folders = spec.full_require_paths.select { |folder| File.directory?(folder) }
  show("gem", spec.name, spec.version, spec.full_gem_path, folders, needs.map { |need| "#{need.name}-#{need.version}" })
end

def show_load_path
  keys = %w[rubylibdir rubyarchdir sitedir sitelibdir sitearchdir vendordir vendorlibdir vendorarchdir]
  $LOAD_PATH.each_with_index do |folder, index|
    key = keys.find { |name| RbConfig::CONFIG[name] == folder }
    show("ruby", key ? key.delete_suffix("dir").delete_prefix("ruby") : index, "", folder, [folder])
  end
end

# Where `bundle install` has been told to put gems, and where it does for a deployment.
def bundle_homes(project)
  settings = File.join(project, ".bundle/config")
  chosen = File.exist?(settings) ? File.read(settings)[/^BUNDLE_PATH: *["']?(.*?)["']?\r?$/, 1] : nil
  [chosen, ENV["BUNDLE_PATH"], "vendor/bundle"].compact.map do |path|
    File.expand_path(File.join(path, RUBY_ENGINE, RbConfig::CONFIG["ruby_version"]), project)
  end
end

def installed(homes)
  files = homes.flat_map { |home| Dir.glob("specifications/*.gemspec", base: home).map { File.join(home, _1) } }
  specs = files.filter_map { |file| Gem::Specification.load(file) } + Gem::Specification.to_a
  specs.each_with_index.sort_by { |spec, index| [spec.name, spec.version, -index] }.reverse.map(&:first)
end

# The gems of one part of a Gemfile.lock. A gemspec in a folder or a repository is code, so it is not run.
def show_locked(section, project, homes, specs)
  remote = section[/^  remote: (.*)$/, 1].to_s
  section.scan(/^    (\S+) \(([^-)]+).*\)$/).uniq.each do |name, version|
    if section.start_with?("GEM")
      spec = specs.find { |one| one.name == name && one.version == Gem::Version.new(version) }
      next show("absent", name, version) unless spec

      show_gem(spec, []) unless spec.default_gem?
    else
      checkout = "bundler/gems/#{File.basename(remote, ".git")}-#{section[/^  revision: (\h{12})/, 1]}"
      places = section.start_with?("PATH") ? [File.expand_path(remote, project)] : homes.map { "#{_1}/#{checkout}" }
      root = places.flat_map { ["#{_1}/#{name}", _1] }.find { |place| File.directory?("#{place}/lib") }
      root ? show("gem", name, version, root, ["#{root}/lib"]) : show("absent", name, version)
    end
  end
end

show("version", RUBY_ENGINE, RUBY_VERSION)
if !defined?(Gem)
  show_load_path
elsif (lock = ARGV.first)
  project = File.dirname(lock)
  homes = bundle_homes(project)
  specs = installed(homes)
  sections = File.read(lock, encoding: "BOM|UTF-8").delete("\r").split(/^(?=\S)/).grep(/\A(GEM|GIT|PATH)$/)
  sections.each { |section| show_locked(section, project, homes + Gem.path, specs) }
  show_load_path
else
  specs = installed([])
  standard = specs.select(&:default_gem?).to_h { |spec| [spec.name, spec.version] }
  others = specs.reject { |spec| spec.default_gem? || standard[spec.name]&.>=(spec.version) }
  newer, rest = others.partition { |spec| standard.key?(spec.name) }
  newer.each { |spec| show_gem(spec, specs) }
  show_load_path
  rest.each { |spec| show_gem(spec, specs) }
end
