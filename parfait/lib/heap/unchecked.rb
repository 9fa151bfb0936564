# frozen_string_literal: true

module Parfait
  # Stands in for `checked/verifier.rb` in an ordinary build.
  module Verifier
    signature [], :value, inline: true
    def self.start = nil

    signature [], :value, inline: true
    def self.run = nil

    signature [], :value, inline: true
    def self.spares? = false
  end
end
