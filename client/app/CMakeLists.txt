instep_library(app PUBLIC instep::window PRIVATE instep::offline USES cli11 fmt json)
