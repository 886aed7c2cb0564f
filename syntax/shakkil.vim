if exists('b:current_syntax')
  finish
endif
runtime syntaxes/shakkil.vim
let b:current_syntax = 'shakkil'
