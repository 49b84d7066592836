instep_library(offline FOLDERS src PUBLIC instep::client instep::server)
