instep_library(app FOLDERS src PUBLIC instep::window PRIVATE instep::offline INTERNALS sim common USES cli11 fmt json)
