Option Explicit
' Takes the steps of Check setup, which xlmetrics/addin/selfcheck/steps.py lists and Python judges.
' It writes only in workbooks that it has opened itself, and closes them.

#If Win64 Then
Private Const BITS As Long = 64
#Else
Private Const BITS As Long = 32
#End If

Private opened As New Collection
' The one that was opened last; Nothing if that failed.
Private book As Workbook
Private scratch As String
' The user's calculation mode while we have changed it, else 0.
Private usersMode As Long

' Python's answer, which names the page of results.
Public Function Run() As Variant
    Dim plan As Variant, results() As Variant, i As Long
    Dim clashes As New NameClashes, usersBook As Workbook, usersNames As String
    For Each usersBook In Application.Workbooks
        usersNames = usersNames & clashes.DefinedNames(usersBook)
    Next usersBook
    Python.Shutdown
    plan = Python.Ask("check.plan", Array())
    scratch = plan(1)
    ReDim results(0 To (UBound(plan) - 2) \ 4 - 1)
    For i = 0 To UBound(results)
        results(i) = Attempt(plan(4 * i + 2), plan(4 * i + 3), plan(4 * i + 4), plan(4 * i + 5))
    Next i
    Tidy
    Run = Python.Ask("check.results", Array(results, Array(Application.Version, CStr(Application.Build), BITS, Application.OperatingSystem, Application.International(xlCountryCode)), usersNames))
End Function

Public Sub Tidy()
    On Error Resume Next
    Set Python.Recording = Nothing
    Do While opened.Count > 0
        ' Excel takes a mode only while a workbook is open.
        If opened.Count = 1 And usersMode <> 0 Then Application.Calculation = usersMode
        opened.Item(opened.Count).Close False
        opened.Remove opened.Count
    Loop
    If scratch <> "" Then Python.Ask "scratch.discard", Array(scratch)
    scratch = ""
End Sub

' An error's number and its message, or 0 and the step's result.
Private Function Attempt(ByVal action As String, ByVal sheetName As String, ByVal address As String, ByVal text As String) As Variant
    On Error GoTo failed
    Attempt = Array(0, Take(action, sheetName, address, text))
    Python.StopOnEscape 0
    Exit Function
failed:
    Dim number As Long, message As String
    number = Err.Number
    message = Err.Description
    Python.StopOnEscape number
    Attempt = Array(number, Packer.Pack(message))
End Function

Private Function Take(ByVal action As String, ByVal sheetName As String, ByVal address As String, ByVal text As String) As Variant
    Dim area As Range, jobs As New RibbonJobs, clashes As New NameClashes
    If action = "open" Then
        Set book = Nothing
        Adopt Workbooks.Add(text)
        Exit Function
    End If
    If sheetName = "" Then Set area = book.Worksheets(1).Range(address) Else Set area = book.Worksheets(sheetName).Range(address)
    Select Case action
        Case "enter"
            If text = "" Then area.ClearContents Else jobs.Enter area.Cells(1, 1), text, area
            Take = Calculated(area)
        Case "type": area.Value2 = text
        Case "read": Take = Calculated(area)
        Case "press": Take = Packer.Pack(Press(area, text))
        Case "charts": Take = Packer.Pack(ChartCount())
        Case "probe": Take = Packer.Pack(clashes.Unreached(area.Worksheet, text))
        Case "help": Take = Packer.Pack(ThisWorkbook.HasDescribed())
        Case "crash": Python.Ask "check.crash", Array(text)
    End Select
End Function

' In automatic mode, each formula that we enter would recalculate the user's volatile cells.
Private Sub Adopt(ByVal newBook As Workbook)
    Set book = newBook
    opened.Add book
    If usersMode = 0 Then usersMode = Application.Calculation
    Application.Calculation = xlCalculationManual
End Sub

Private Function Calculated(ByVal area As Range) As Variant
    Dim first As Object
    area.Worksheet.Calculate
    Set first = area.Cells(1, 1)
    On Error Resume Next ' Excel before 2021 has no spills.
    Set area = first.SpillingToRange
    On Error GoTo 0
    If area Is Nothing Then Set area = first
    Calculated = Packer.Pack(area)
End Function

Private Function Press(ByVal area As Range, ByVal tag As String) As String
    Dim jobs As New RibbonJobs, words As Variant
    book.Activate
    area.Worksheet.Activate
    area.Select
    If Not ActiveWorkbook Is book Then Python.Fail "Another workbook came to the front."
    words = Split(tag & " ", " ")
    Press = jobs.PerformQuietly(words(0), words(1))
    If Not jobs.NewBook Is Nothing Then Adopt jobs.NewBook
End Function

Private Function ChartCount() As Double
    Dim sheet As Worksheet
    For Each sheet In book.Worksheets
        ChartCount = ChartCount + sheet.Shapes.Count
    Next sheet
End Function
