Option Explicit
' What the ribbon's buttons do: collect the selection, ask Python, and show its answer.
' xlmetrics/addin/ribbon/ has the logic.

Private Const CAPTION As String = "xlmetrics"
Private Const WORKING As String = "xlmetrics is working..."
' For both Evaluate and FormulaArray.
Private Const LONGEST_ARRAY_FORMULA As Long = 255

' A file that Python made for the job in hand.
Private scratch As String
' The user's calculation mode while we have changed it, else 0.
Private usersMode As Long
Private checker As SetupCheck
' While Check setup presses a button, the last message is kept for it, and Yes is the answer.
Private quiet As Boolean
Private kept As String

' The workbook that the job opened, if any.
Public NewBook As Workbook

Public Sub Perform(ByVal job As String, ByVal subject As String)
    Dim status As Variant
    status = False ' Which gives the status bar back to Excel.
    On Error GoTo failed
    If VarType(Application.StatusBar) = vbString Then status = Application.StatusBar
    Application.StatusBar = WORKING
    Application.EnableCancelKey = xlErrorHandler ' So that Esc tidies up too. Excel resets it.
    Select Case job
        Case "insert": InsertFunction subject
        Case "report": MakeReport "report", PackedTable(SelectedCells())
        Case "refresh": MakeReport "refresh", PackedSettings()
        Case "match": MatchTables
        Case "explain": Explain
        Case "portable": MakePortable
        Case "check": If MayClearUndo() Then CheckSetup
        Case "example": If MayClearUndo() Then OpenExample subject
        Case "help": OpenAsNew Python.Ask("support.help", Array())
    End Select
tidy:
    On Error Resume Next
    If Not quiet Then Python.Interrupted = False
    StopRecording
    If Not checker Is Nothing Then checker.Tidy
    If scratch <> "" Then Python.Ask "scratch.discard", Array(scratch)
    scratch = ""
    Application.StatusBar = status
    Exit Sub
failed:
    If Err.Number = USER_INTERRUPT Then
        Python.Interrupted = True ' For Check setup, if it pressed this button.
        Say "Stopped, because you pressed Esc.", vbInformation
    Else
        Say Err.Description, vbExclamation
    End If
    Resume tidy
End Sub

' The message that the job would have shown.
Public Function PerformQuietly(ByVal job As String, ByVal subject As String) As String
    quiet = True
    Perform job, subject
    PerformQuietly = kept
End Function

Private Sub InsertFunction(ByVal functionName As String)
    Dim chosen As Range, target As Object, answer As Variant
    Set chosen = SelectedCells()
    answer = Python.Ask("insert", Array(functionName, PackedSelection(chosen), "", LastUsedColumn(chosen)))
    If answer(3) = "" Then Set target = chosen Else Set target = PickedCell(functionName, chosen.Worksheet.Range(answer(3)))
    If target Is Nothing Then Exit Sub
    If Not target.Worksheet Is chosen.Worksheet Then
        answer = Python.Ask("insert", Array(functionName, PackedSelection(chosen), SheetAsSeenFrom(chosen, target), 0))
    ElseIf answer(3) <> "" Then
        RequireApart target, chosen
    End If
    If Not Placed(target, answer(1)) Then Exit Sub
    If answer(2) Then Application.Dialogs(xlDialogFunctionWizard).Show
    If answer(4) Then FillTable target
End Sub

Private Sub MatchTables()
    Dim first As Range, second As Range, target As Range, answer As Variant
    Set first = SelectedCells()
    Set second = PickedRange("Select the other table, on any sheet, or one of its cells.", "")
    If second Is Nothing Then Exit Sub
    Set target = PickedCell("ERRORMATCH", first.Worksheet.Cells(TableAt(first).Row, LastUsedColumn(first) + 2))
    If target Is Nothing Then Exit Sub
    RequireApart target, TableAt(first)
    RequireApart target, TableAt(second)
    answer = Converse("match", Array(PackedTable(first), PackedTable(second), SheetAsSeenFrom(first, target), SheetAsSeenFrom(second, target)))
    If IsEmpty(answer) Then Exit Sub
    If Placed(target, answer(1)) Then FillTable target
End Sub

' Excel before 2021 would show just a table's first cell, so there it becomes an array formula.
Private Sub FillTable(ByVal cell As Object)
    Dim block As Range, formulaText As String
    If CanSpill(cell) Or Not cell.HasFormula Then Exit Sub
    formulaText = cell.Formula
    If Len(formulaText) > LONGEST_ARRAY_FORMULA Then Python.Fail "This Excel cannot spill a table, and the formula is too long for us to extend. Select the cells that it is to fill, then press F2 and Ctrl+Shift+Enter."
    Packer.LastRows = 0
    cell.Worksheet.Evaluate formulaText
    Python.StopOnEscape 0
    If Packer.LastRows = 0 Then Exit Sub
    Set block = cell.Resize(Packer.LastRows, Packer.LastColumns)
    If Application.WorksheetFunction.CountA(block) > 1 Then Python.Fail "The table needs " & block.Address(False, False) & ", but some of those cells are in use, so only its first cell shows. Insert it again where there is room."
    Enter cell, formulaText, block
End Sub

Private Function CanSpill(ByVal cell As Object) As Boolean
    On Error Resume Next
    CanSpill = (VarType(cell.Formula2) = vbString)
End Function

' The name by which a formula in the target must call the data's sheet, if any.
Private Function SheetAsSeenFrom(ByVal data As Range, ByVal target As Range) As String
    If target.Worksheet Is data.Worksheet Then Exit Function
    SheetAsSeenFrom = data.Worksheet.Name
    If Not target.Worksheet.Parent Is data.Worksheet.Parent Then SheetAsSeenFrom = "[" & data.Worksheet.Parent.Name & "]" & data.Worksheet.Name
End Function

Private Sub RequireApart(ByVal target As Range, ByVal data As Range)
    If Not target.Worksheet Is data.Worksheet Then Exit Sub
    If Not Application.Intersect(target, data) Is Nothing Then Python.Fail "That cell is part of the data. Choose a cell outside the selection."
End Sub

' Enters the formula and selects its cell, unless the user would rather keep what is there.
Private Function Placed(ByVal target As Object, ByVal formulaText As String) As Boolean
    If target.Worksheet.ProtectContents And target.Locked Then Python.Fail "That cell is locked. Unprotect the sheet, or choose another cell."
    If target.Formula <> "" Or Not IsEmpty(target.Value2) Then
        If Not Agreed("Replace what is in " & target.Address(False, False) & "?") Then Exit Function
    End If
    Enter target, formulaText
    target.Worksheet.Parent.Activate
    target.Worksheet.Activate
    target.Select
    Placed = True
End Function

Private Sub MakeReport(ByVal job As String, ByRef subject As Variant)
    Dim answer As Variant
    answer = Converse(job, subject)
    If Not IsEmpty(answer) Then OpenAsNew answer
End Sub

' Only the sheet's values are read. Its rows are few, whatever else a user has put beneath them.
Private Function PackedSettings() As Variant
    Dim sheet As Worksheet, area As Range
    Set sheet = ItemNamed(FrontBook().Worksheets, "Settings")
    If sheet Is Nothing Then Python.Fail "This workbook has no Settings sheet. Go to a report, or to its settings, and click Refresh there."
    Set area = sheet.Range("A1:G500")
    PackedSettings = Packer.PackPart(area, Packer.UsedPart(area))
End Function

' The place has a line each for a workbook's name, a sheet's name, and an address that Python has
' checked. Nothing unless that workbook is open: a Settings sheet never makes us open a file.
Private Function RangeAt(ByVal place As String) As Range
    Dim parts As Variant, book As Workbook, sheet As Worksheet
    parts = Split(place, vbLf)
    Set book = ItemNamed(Application.Workbooks, parts(0))
    If book Is Nothing Then Exit Function
    Set sheet = ItemNamed(book.Worksheets, parts(1))
    If sheet Is Nothing Then Exit Function
    On Error Resume Next ' The address may lie beyond the sheet, or be too long for Excel.
    Set RangeAt = sheet.Range(parts(2))
End Function

Private Function ItemNamed(ByVal items As Object, ByVal wanted As String) As Object
    Dim candidate As Object
    Set ItemNamed = Nothing
    For Each candidate In items
        If StrComp(candidate.Name, wanted, vbTextCompare) = 0 Then Set ItemNamed = candidate
    Next candidate
End Function

' Runs a job again with each reply, until it has no more to ask. Empty if the user cancels.
Private Function Converse(ByVal job As String, ByRef subject As Variant) As Variant
    Dim replies() As Variant, answer As Variant, reply As Variant
    ReDim replies(0 To 0)
    Do
        answer = Python.Ask(job, Array(subject, replies))
        If answer(2) = "" Then Exit Do
        reply = UsersReply(answer(1), answer(2))
        If IsEmpty(reply) Then Exit Function
        ReDim Preserve replies(0 To UBound(replies) + 1)
        replies(UBound(replies)) = reply
    Loop
    Converse = answer
End Function

' xlmetrics/addin/ribbon/boxes.py names the controls. Empty if the user cancels.
Private Function UsersReply(ByVal prompt As String, ByVal control As String) As Variant
    Dim typed As String
    If quiet And control <> "find" Then
        kept = prompt
        If control = "buttons" Then UsersReply = "1"
        Exit Function
    End If
    Select Case control
        Case "agree"
            If MsgBox(prompt, vbOKCancel + vbExclamation, CAPTION) = vbOK Then UsersReply = "1"
        Case "buttons"
            Select Case MsgBox(prompt, vbYesNoCancel + vbQuestion, CAPTION)
                Case vbYes: UsersReply = "1"
                Case vbNo: UsersReply = "2"
            End Select
        Case "number"
            typed = InputBox(prompt, CAPTION)
            If typed <> "" Then UsersReply = typed
        Case "range": UsersReply = PackedTable(PickedRange(prompt, ""))
        Case "find": UsersReply = PackedTable(RangeAt(prompt))
    End Select
End Function

' Calculates the cell again while recording its calls, so any formula can be explained, however nested.
Private Sub Explain()
    Dim cell As Object, recorded As New Collection, calls() As Variant, i As Long
    Dim clashes As New NameClashes
    SelectedCells
    Set cell = ActiveCell
    If cell.HasArray Then Set cell = cell.CurrentArray
    On Error Resume Next ' Excel before 2021 has no spills.
    If cell.HasSpill Then Set cell = cell.SpillParent
    On Error GoTo 0
    ' Only in manual mode does Excel promise to calculate a cell that has not changed.
    usersMode = Application.Calculation
    Application.Calculation = xlCalculationManual
    Set Python.Recording = recorded
    cell.Calculate
    StopRecording
    Python.StopOnEscape 0
    ReDim calls(0 To recorded.Count)
    For i = 1 To recorded.Count
        calls(i) = recorded.Item(i)
    Next i
    Tell Python.Ask("explain", Array(calls, ActiveCell.Row - cell.Row, ActiveCell.Column - cell.Column, Packer.Pack(ActiveCell), clashes.InCell(cell.Cells(1, 1))))
End Sub

Private Sub StopRecording()
    Set Python.Recording = Nothing
    If usersMode <> 0 Then Application.Calculation = usersMode
    usersMode = 0
End Sub

Private Sub MakePortable()
    Dim book As Workbook, plan As Variant, target As Variant, question As Variant
    Set book = FrontBook()
    plan = Python.Ask("portable.plan", Array(book.FullName, book.FileFormat))
    scratch = plan(1)
    target = Application.GetSaveAsFilename(plan(2), plan(3), , "Save a copy that needs no add-in")
    If VarType(target) = vbBoolean Then Exit Sub
    question = Python.Ask("portable.question", Array(book.FullName, target))
    If question(1) <> "" Then
        If Not Agreed(question(1)) Then Exit Sub
    End If
    book.SaveCopyAs scratch
    Tell Python.Ask("portable.convert", Array(scratch, target, question(1) <> ""))
End Sub

' A macro that writes in any cell, even of a new workbook, empties Excel's list of steps to undo.
Private Function MayClearUndo() As Boolean
    MayClearUndo = True
    If quiet Or ActiveWorkbook Is Nothing Then Exit Function
    If CanUndo() Then MayClearUndo = Agreed("Your workbooks will not change, but afterwards Undo cannot take back your earlier edits. Go on?")
End Function

' True where Excel will not say.
Private Function CanUndo() As Boolean
    CanUndo = True
    On Error Resume Next
    CanUndo = Application.CommandBars.GetEnabledMso("Undo")
End Function

Private Sub CheckSetup()
    Set checker = New SetupCheck
    OpenAsNew checker.Run()
End Sub

' Excel may leave a stored call of an add-in's function as #NAME? until it is entered again.
Private Sub OpenExample(ByVal exampleName As String)
    Dim sheet As Worksheet, cell As Range
    OpenAsNew Python.Ask("support.example", Array(exampleName))
    For Each sheet In NewBook.Worksheets
        For Each cell In sheet.UsedRange.Cells
            If cell.HasFormula Then EnterAgain cell
        Next cell
    Next sheet
    NewBook.Saved = True
End Sub

Private Sub EnterAgain(ByVal cell As Object)
    Dim block As Range, stored As String, answer As Variant
    If cell.HasArray Then
        Set block = cell.CurrentArray
        If block.Row <> cell.Row Or block.Column <> cell.Column Then Exit Sub
    End If
    stored = cell.Formula
    answer = Python.Ask("support.as_typed", Array(stored))
    If answer(1) = "" Then Exit Sub
    If Not block Is Nothing Then block.ClearContents
    Enter cell, answer(1), block
End Sub

Private Function FrontBook() As Workbook
    If ActiveWorkbook Is Nothing Then Python.Fail "Open a workbook first, and enable editing if Excel asks."
    Set FrontBook = ActiveWorkbook
End Function

Private Function SelectedCells() As Range
    FrontBook
    If TypeName(Selection) <> "Range" Then Python.Fail "Select cells first, not a chart or a shape."
    Set SelectedCells = Selection
End Function

' The areas, and a word for each: a digit for each column, from FormatFlag.
Private Function PackedSelection(ByVal chosen As Range) As Variant
    Dim packed() As Variant, used As Range, flags As String, i As Long, c As Long
    ReDim packed(0 To chosen.Areas.Count - 1)
    For i = 1 To chosen.Areas.Count
        Set used = Packer.UsedPart(chosen.Areas(i))
        packed(i - 1) = Packer.PackPart(chosen.Areas(i), used)
        For c = 1 To used.Columns.Count
            flags = flags & FormatFlag(used, c)
        Next c
        flags = flags & " "
    Next i
    PackedSelection = Array(packed, flags)
End Function

' One cell stands for its table.
Private Function TableAt(ByVal chosen As Range) As Range
    If chosen.CountLarge > 1 Then Set TableAt = chosen Else Set TableAt = chosen.CurrentRegion
End Function

' A packed selection, with where it is from and which rows are hidden. Empty text for Nothing.
Private Function PackedTable(ByVal chosen As Range) As Variant
    Dim used As Range, book As Workbook, packed As Variant
    Dim hidden() As Byte, around As String, i As Long
    PackedTable = ""
    If chosen Is Nothing Then Exit Function
    If chosen.CountLarge = 1 Then around = chosen.Address(False, False)
    Set chosen = TableAt(chosen)
    Set book = chosen.Worksheet.Parent
    Set used = Packer.UsedPart(chosen.Areas(1))
    ReDim hidden(0 To used.Rows.Count - 1)
    For i = 0 To UBound(hidden)
        If used.Worksheet.Rows(used.Row + i).Hidden Then hidden(i) = 1
    Next i
    packed = PackedSelection(chosen)
    PackedTable = Array(packed(0), packed(1), book.Name, chosen.Worksheet.Name, book.Date1904, hidden, around)
End Function

' 1 for dates, 2 for times such as 1:05, or else 0. Judged by a cell from half way down, where no title or header is.
Private Function FormatFlag(ByVal area As Range, ByVal c As Long) As Long
    Dim r As Long, isDated As Boolean
    On Error Resume Next ' Value overflows on a number that is too large for its date format.
    r = area.Rows.Count \ 2 + 1
    Do While r > 1 And IsEmpty(area.Cells(r, c).Value2)
        r = r * 3 \ 4
    Loop
    isDated = (VarType(area.Cells(r, c).Value) = vbDate)
    If isDated Then isDated = (area.Cells(r, c).Value2 >= 1) ' Below 1 it is a time of day.
    If area.Cells(r, c).NumberFormat Like "*:[ms]*" Then FormatFlag = 2
    If isDated Then FormatFlag = 1
End Function

Private Function LastUsedColumn(ByVal chosen As Range) As Long
    LastUsedColumn = chosen.Worksheet.UsedRange.Column + chosen.Worksheet.UsedRange.Columns.Count - 1
End Function

Private Function PickedCell(ByVal functionName As String, ByVal suggestion As Range) As Range
    Dim picked As Range
    Set picked = PickedRange("Where should " & functionName & " go?", suggestion.AddressLocal(ReferenceStyle:=Application.ReferenceStyle))
    If Not picked Is Nothing Then Set PickedCell = picked.Cells(1, 1)
End Function

' Nothing if the user cancels, which makes InputBox return False instead of a range.
Private Function PickedRange(ByVal prompt As String, ByVal suggestion As String) As Range
    On Error Resume Next
    Set PickedRange = Application.InputBox(prompt, CAPTION, suggestion, Type:=8)
End Function

' These properties take commas whatever the list separator. Excel before 2021 has no Formula2,
' and does not spill: there, the formula fills the block, if one is given.
Public Sub Enter(ByVal target As Object, ByVal formulaText As String, Optional ByVal block As Range = Nothing)
    On Error GoTo older
    target.Formula2 = formulaText
    Exit Sub
older:
    If Err.Number <> 438 Then Python.Fail "Excel would not change that cell: " & Err.Description
    If block Is Nothing Then target.Formula = formulaText Else block.FormulaArray = formulaText
End Sub

' As a template, so that it is a new unsaved workbook and the file can go.
Private Sub OpenAsNew(ByRef answer As Variant)
    scratch = answer(1)
    Set NewBook = Workbooks.Add(scratch)
End Sub

Private Function Agreed(ByVal question As String) As Boolean
    Agreed = (MsgBox(question, vbYesNo + vbQuestion + vbDefaultButton2, CAPTION) = vbYes)
End Function

Private Sub Tell(ByRef answer As Variant)
    Say answer(1), vbInformation
End Sub

Private Sub Say(ByVal message As String, ByVal style As Long)
    If quiet Then kept = message Else MsgBox message, style, CAPTION
End Sub
