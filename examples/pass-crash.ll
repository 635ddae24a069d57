; irlens: passes=ee-instrument
; The verifier accepts the misspelt hook, and a pass stops on it. In an editor, the actions on @traced show the pass's input and reduce the file.
; A crash is an error. irlens.json makes it a warning in this folder, so that checking the examples succeeds.
define i32 @plain(i32 %x) {
  ret i32 %x
}

define i32 @traced(i32 %x) "instrument-function-entry"="__cyg_profile_func_entry" {
  %y = call i32 @plain(i32 %x)
  ret i32 %y
}
