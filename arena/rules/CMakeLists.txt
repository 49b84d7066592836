instep_library(arena FOLDERS src PUBLIC instep::sim)
