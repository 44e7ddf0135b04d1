Option Explicit
' Gathers the signs that something hides one of our functions, for xlmetrics/addin/ribbon/clashes.py.

Public Function InCell(ByVal cell As Range) As Variant
    Dim formulaText As String, missed As String, definedOnes As String
    If cell.HasFormula Then formulaText = cell.Formula
    missed = Unreached(cell.Worksheet, formulaText)
    If missed <> "" Then definedOnes = DefinedNames(cell.Worksheet.Parent)
    InCell = Array(formulaText, IIf(cell.HasFormula, cell.FormulaLocal, ""), missed, definedOnes)
End Function

' Tries each of our functions that the formula calls, and returns the calls that went elsewhere.
Public Function Unreached(ByVal sheet As Worksheet, ByVal formulaText As String) As String
    Dim probes As Variant, i As Long
    probes = Python.Ask("clashes.probes", Array(formulaText))
    On Error Resume Next ' Someone else's function may refuse these arguments.
    For i = 1 To UBound(probes) - 1
        Set Python.Recording = New Collection
        sheet.Evaluate probes(i)
        If Python.Recording.Count = 0 Then Unreached = Unreached & probes(i) & " "
    Next i
    Set Python.Recording = Nothing
End Function

Public Function DefinedNames(ByVal book As Workbook) As String
    Dim found() As String, item As Name, i As Long
    ReDim found(0 To book.Names.Count)
    For Each item In book.Names
        found(i) = item.Name
        i = i + 1
    Next item
    DefinedNames = Join(found, vbLf)
End Function
