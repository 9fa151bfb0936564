# frozen_string_literal: true

# A set of threads, which the threads that they start join.
class ThreadGroup
  slots :group_enclosed

  Default = Risc.instantiate(ThreadGroup)

  def list = Thread.list.select { |thread| Risc.same?(thread.group, self) }
  def enclosed? = @group_enclosed ? true : false

  def enclose
    @group_enclosed = true
    self
  end

  def add(thread)
    raise ThreadError, "can't move to the frozen thread group" if Risc.frozen?(self)
    raise ThreadError, "can't move to the enclosed thread group" if @group_enclosed
    raise TypeError, "wrong argument type #{Objects.class_of(thread)} (expected VM/thread)" unless Thread === thread
    raise ThreadError, "can't move from the frozen thread group" if Risc.frozen?(thread.group)
    raise ThreadError, "can't move from the enclosed thread group" if thread.group.enclosed?

    thread._thread_group = self
    self
  end
end
