instep_library(desync FOLDERS src/* PUBLIC instep::server instep::client INTERNALS sim common server client
    USES cli11 fmt)
