# frozen_string_literal: true

module Parfait
  module Missing
    # tests/missing-methods writes this file.
    METHODS = <<~TABLE
      Binding# irb
      GC. auto_compact auto_compact= compact latest_compact_info latest_gc_info stat_heap verify_compaction_references
      GC. verify_internal_consistency
      Kernel# set_trace_func
      Kernel. set_trace_func
      Method# box
      ObjectSpace. _id2ref count_objects
      Process::Sys. issetugid setrgid setruid
      Ractor. _require
      Thread# add_trace_func set_trace_func
      GC:: Profiler
      IO:: Buffer
      Random:: Base
      Ruby:: Box
      Object:: RubyVM TracePoint
    TABLE
  end
end
