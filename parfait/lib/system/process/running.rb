# frozen_string_literal: true

# Running other programs.
module Kernel
  module_function

  def spawn(*arguments) = Command.parse(arguments)._spawn
  def exec(*arguments) = Command.parse(arguments)._replace_process

  def `(command)
    IO._piped(Command.parse([Convert.to_str(command)]), OpenMode.parse("r", nil, {}))._closing { |io| io.read }
  end

  def system(*arguments)
    command = Command.parse(arguments, true)
    raises = command._settings[:exception]
    Children.last_status = nil
    begin
      pid = command._spawn
    rescue SystemCallError
      raises ? raise : (return nil)
    end
    status = Children.wait(pid, 0)
    raise "Command failed with #{status._ending}: #{command._command_name}" if raises && !status.success?

    status.success? || false
  end
end

module Process
  def self.spawn(...) = Kernel.spawn(...)
  def self.exec(...) = Kernel.exec(...)
end
