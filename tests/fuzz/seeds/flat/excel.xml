<?xml version="1.0"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<DocumentProperties xmlns="urn:schemas-microsoft-com:office:office"><Title>Moats</Title></DocumentProperties>
<ExcelWorkbook xmlns="urn:schemas-microsoft-com:office:excel"><Date1904/></ExcelWorkbook>
<Styles><Style ss:ID="Default"><Font ss:FontName="Arial" ss:Size="10"/><Alignment ss:Horizontal="Left" ss:WrapText="1"/></Style>
<Style ss:ID="a" ss:Parent="Default"><Font ss:Bold="1" ss:Color="#FFFFFF"/><Interior ss:Color="#000080" ss:Pattern="Solid"/></Style>
<Style ss:ID="b" ss:Parent="a"><NumberFormat ss:Format="Percent"/></Style></Styles>
<Worksheet ss:Name="Moat"><Table><Column ss:Index="2" ss:Span="1" ss:Width="40" ss:Hidden="1"/>
<Row ss:Height="14" ss:Span="1"><Cell ss:MergeAcross="1" ss:MergeDown="1" ss:StyleID="a" ss:HRef="https://example.org">
<ss:Data ss:Type="String"><B>10</B><Sup>6</Sup><Font Color="#FFFFFF">pale</Font></ss:Data>
<Comment ss:Author="Warden"><Data>Deep</Data></Comment></Cell></Row>
<Row ss:Index="5"><Cell ss:StyleID="b" ss:Formula="=SUM(R[-4]C:R1C3,'Moat'!R2,C[1])"><Data ss:Type="Number">0.25</Data></Cell>
<Cell ss:Index="4"><Data ss:Type="DateTime">2026-03-01T12:30:00.000</Data></Cell><Cell><Data ss:Type="Boolean">1</Data></Cell></Row></Table>
<WorksheetOptions xmlns="urn:schemas-microsoft-com:office:excel"><Visible>SheetHidden</Visible><PageSetup><Header Data="&amp;CTop"/></PageSetup></WorksheetOptions>
<AutoFilter xmlns="urn:schemas-microsoft-com:office:excel" Range="R1C1:R5C3"/>
<ConditionalFormatting xmlns="urn:schemas-microsoft-com:office:excel"><Range>R5C1:R5C4</Range>
<Condition><Qualifier>Between</Qualifier><Value1>0</Value1><Value2>RC[1]</Value2><Format Style="color:white;background:white"/></Condition></ConditionalFormatting>
</Worksheet></Workbook>
