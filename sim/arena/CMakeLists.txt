instep_library(arena PUBLIC instep::sim)
