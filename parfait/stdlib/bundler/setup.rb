# frozen_string_literal: true

# The compiler has already chosen the gems by Gemfile.lock.
module Bundler
  def self.setup(*) = self
end
