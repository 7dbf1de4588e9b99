<?xml version="1.0"?>
<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml" xmlns:wx="http://schemas.microsoft.com/office/word/2003/auxHint"
xmlns:o="urn:schemas-microsoft-com:office:office" xmlns:v="urn:schemas-microsoft-com:vml" xmlns:aml="http://schemas.microsoft.com/aml/2001/core" w:macrosPresent="yes">
<o:DocumentProperties><o:Title>Moats</o:Title></o:DocumentProperties><w:docPr><w:view w:val="print"/></w:docPr><w:bgPict><w:background w:bgcolor="white"/></w:bgPict>
<w:lists><w:listDef w:listDefId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:nfc w:val="2"/><w:lvlText w:val="%1."/></w:lvl></w:listDef>
<w:list w:ilfo="1"><w:ilst w:val="0"/></w:list></w:lists>
<w:styles><w:style w:type="paragraph" w:styleId="H" w:default="on"><w:name w:val="heading 1"/></w:style></w:styles>
<w:body><wx:sect><wx:sub-section><w:p><w:pPr><w:pStyle w:val="H"/><w:listPr><w:ilvl w:val="0"/><w:ilfo w:val="1"/></w:listPr></w:pPr>
<w:hlink w:dest="https://example.org" w:bookmark="a"><w:r><w:rPr><w:highlight w:val="dark-blue"/></w:rPr><w:t>Report</w:t></w:r></w:hlink>
<aml:annotation aml:id="1" w:type="Word.Deletion" aml:author="Warden"><aml:content><w:r><w:delText>Gone</w:delText></w:r></aml:content></aml:annotation>
<w:r><aml:annotation aml:id="2" w:type="Word.Comment"><aml:content><w:p><w:r><w:t>Note</w:t></w:r></w:p></aml:content></aml:annotation></w:r>
<w:r><w:footnote><w:p><w:r><w:t>So far.</w:t></w:r></w:p></w:footnote></w:r>
<w:r><w:pict><w:binData w:name="wordml://1.gif">R0lGODlhAQABAAAAACw=</w:binData><v:shape style="width:99pt;height:20pt"><v:imagedata src="wordml://1.gif"/></v:shape>
<o:OLEObject ObjectID="_1"/></w:pict></w:r></w:p>
<w:tbl><w:tr><w:tc><w:tcPr><w:vmerge w:val="restart"/><w:shd w:val="solid" w:color="000000"/></w:tcPr><w:p><w:r><w:t>Cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl>
</wx:sub-section><w:sectPr><w:hdr w:type="first"><w:p><w:r><w:t>Top</w:t></w:r></w:p></w:hdr></w:sectPr></wx:sect></w:body></w:wordDocument>
