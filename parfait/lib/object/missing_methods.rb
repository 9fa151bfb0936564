# frozen_string_literal: true

module Parfait
  module Missing
    # tests/missing-methods writes this file.
    METHODS = <<~TABLE
      Binding# irb
      Encoding# _dump
      Encoding. _load
      GC. auto_compact auto_compact= compact config latest_compact_info latest_gc_info stat_heap
      GC. verify_compaction_references verify_internal_consistency
      Kernel# set_trace_func syscall
      Kernel. set_trace_func syscall
      Method# box
      ObjectSpace. _id2ref count_objects each_object
      Process::Sys. issetugid setrgid setruid
      Ractor. _require
      Thread# add_trace_func set_trace_func
    TABLE
  end
end
