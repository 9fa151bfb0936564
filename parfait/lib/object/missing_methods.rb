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
      Kernel# Pathname iterator? set_trace_func syscall
      Kernel. Pathname iterator? set_trace_func syscall
      Method# box
      ObjectSpace. _id2ref count_objects each_object
      Process. detach
      Process::Sys. issetugid setrgid setruid
      Thread# [] []= abort_on_exception abort_on_exception= add_trace_func alive? backtrace backtrace_locations fetch
      Thread# group join key? keys kill name name= native_thread_id pending_interrupt? priority priority=
      Thread# report_on_exception report_on_exception= run set_trace_func status stop? terminate thread_variable?
      Thread# thread_variable_get thread_variable_set thread_variables value wakeup
      Thread. abort_on_exception abort_on_exception= current each_caller_location handle_interrupt ignore_deadlock
      Thread. ignore_deadlock= kill list main pass pending_interrupt? report_on_exception report_on_exception= start
      Thread. stop
    TABLE
  end
end
