; A per-user installer. `for_windows.py` defines VERSION, SOURCE, TARGET and ICON.
Unicode true
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode  ; where NSIS has it, as a 64-bit Wine runs nothing else
!endif
!include LogicLib.nsh
!include MUI2.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\fuzzydesk"
!define DATA "$LOCALAPPDATA\fuzzydesk"

Name "fuzzydesk"
OutFile "${TARGET}"
InstallDir "$LOCALAPPDATA\Programs\fuzzydesk"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\fuzzydeskw.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing.
!macro RequireStopped program
  ${If} ${FileExists} "$INSTDIR\${program}"
    ${Do}
      ClearErrors
      FileOpen $0 "$INSTDIR\${program}" a
      ${IfNot} ${Errors}
        FileClose $0
        ${Break}
      ${EndIf}
      MessageBox MB_RETRYCANCEL "fuzzydesk is running. Quit it, also in the tray, and try again." \
        /SD IDCANCEL IDRETRY +2
      Abort
    ${Loop}
  ${EndIf}
!macroend

; Only what the installer put there.
!macro RemoveProgram
  !insertmacro RequireStopped fuzzydeskw.exe
  !insertmacro RequireStopped fuzzydesk.exe
  Delete "$INSTDIR\fuzzydeskw.exe"
  Delete "$INSTDIR\fuzzydesk.exe"
  RMDir /r "$INSTDIR\_internal"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${SOURCE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\fuzzydesk.lnk" "$INSTDIR\fuzzydeskw.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "fuzzydesk"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\fuzzydeskw.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\fuzzydesk.lnk"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "fuzzydesk"
  RMDir /r "${DATA}\Cache"
  MessageBox MB_YESNO|MB_DEFBUTTON2 \
    "Also delete your settings, saved searches and thesaurus corrections?" /SD IDNO IDNO keep
    RMDir /r "${DATA}"
  keep:
SectionEnd
