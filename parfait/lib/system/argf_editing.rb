# frozen_string_literal: true

module Parfait
  # Editing in place: from when a file is opened, `$stdout` is a new file of the same name. The old one keeps the name
  # with `backup_suffix` after it, unless that is empty.
  class ArgumentFiles
    def inplace_mode = @backup_suffix

    def inplace_mode=(suffix)
      @backup_suffix = suffix ? System.text(suffix)._snapshot : nil
      self
    end

    def to_write_io = @edited_file || raise(IOError, "not opened for writing")
    def write(*objects) = to_write_io.write(*objects)
    def puts(*objects) = Printing.puts(self, objects)
    def print(*objects) = Printing.print(self, objects)
    def putc(character) = Printing.putc(self, character)
    def printf(*arguments) = Printing.printf(self, arguments)

    def _begin_editing
      @edited_file&.close
      status = @current_file.stat
      @backup_suffix.empty? ? File.delete(@current_name) : File.rename(@current_name, @current_name + @backup_suffix)
      $stdout = @edited_file = File.new(@current_name, "w", 0o600)
      # Only the superuser may give a file away, and for others it is no fault.
      Linux.chown(@edited_file.fileno, "", status.uid, status.gid, Linux::AT_EMPTY_PATH)
      @edited_file.chmod(status.mode & 0o7777)
    end
  end
end
