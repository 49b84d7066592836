instep_library(offline PUBLIC instep::client instep::server)
