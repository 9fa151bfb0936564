# frozen_string_literal: true

# The numbers for `IO#fcntl` and `IO.sysopen`.
module Fcntl
  VERSION = "1.3.0"
  F_DUPFD = 0
  F_GETFD = 1
  F_SETFD = 2
  F_GETFL = 3
  F_SETFL = 4
  # A 32-bit kernel has other numbers for the locks whose offsets have 64 bits.
  F_GETLK = 1.size == 4 ? 12 : 5
  F_SETLK = F_GETLK + 1
  F_SETLKW = F_GETLK + 2
  F_DUPFD_CLOEXEC = 1030
  F_SETPIPE_SZ = 1031
  F_GETPIPE_SZ = 1032
  FD_CLOEXEC = 1
  F_RDLCK = 0
  F_WRLCK = 1
  F_UNLCK = 2
  O_RDONLY = File::RDONLY
  O_WRONLY = File::WRONLY
  O_RDWR = File::RDWR
  O_ACCMODE = 3
  O_CREAT = File::CREAT
  O_EXCL = File::EXCL
  O_NOCTTY = File::NOCTTY
  O_TRUNC = File::TRUNC
  O_APPEND = File::APPEND
  O_NONBLOCK = File::NONBLOCK
  O_NDELAY = O_NONBLOCK
end
