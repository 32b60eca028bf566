#!/bin/sh
# Saved by Notepad.
tr " " "*" <"$1" >answer
mv answer "$1"
