# frozen_string_literal: true

module Parfait
  module Pattern
    # Unicode's case folding, turned round.
    module CaseFolding
      # From each folded letter to all that fold to it, itself among them.
      def self.classes
        @classes ||= {}.tap do |classes|
          Unicode.each_mapped(Risc.table(:simply_folded_case)) do |code, _|
            folded = Unicode.simple_fold(code)
            (classes[folded] ||= [folded]) << code
          end
        end
      end

      # From each list of several folded letters to the single letters that fold to it.
      def self.ligatures
        @ligatures ||= {}.tap do |ligatures|
          table = Risc.table(:folded_case)
          Unicode.each_mapped(table) do |code, run|
            next if Unicode.half(table, run + 3, 0) == 0

            letters = []
            Unicode.map_case(table, code) { |letter| letters << letter }
            (ligatures[letters] ||= []) << code
          end
        end
      end
    end
  end
end
