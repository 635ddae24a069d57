<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.eclipse.core.contenttype.contentTypes">
    <content-type id="dev.irlens.eclipse.ir" name="LLVM IR and Machine IR" base-type="org.eclipse.core.runtime.text"
        file-extensions="ll,mir" default-charset="UTF-8" priority="high"/>
  </extension>
  <extension point="org.eclipse.ui.editors">
    <editorContentTypeBinding contentTypeId="dev.irlens.eclipse.ir" editorId="org.eclipse.ui.genericeditor.GenericEditor"/>
  </extension>

  <extension point="org.eclipse.ui.genericeditor.foldingReconcilers">
    <foldingReconciler contentType="dev.irlens.eclipse.ir" class="dev.irlens.eclipse.editor.MainBinding"/>
  </extension>
  <extension point="org.eclipse.ui.genericeditor.highlightReconcilers">
    <highlightReconciler contentType="dev.irlens.eclipse.ir" class="dev.irlens.eclipse.editor.HighlightBinding"/>
  </extension>
  <extension point="org.eclipse.ui.genericeditor.contentAssistProcessors">
    <contentAssistProcessor contentType="dev.irlens.eclipse.ir" class="dev.irlens.eclipse.editor.Completion"/>
  </extension>
  <extension point="org.eclipse.ui.genericeditor.quickAssistProcessors">
    <quickAssistProcessor contentType="dev.irlens.eclipse.ir" class="dev.irlens.eclipse.editor.QuickFixes"/>
  </extension>
  <extension point="org.eclipse.ui.workbench.texteditor.hyperlinkDetectors">
    <hyperlinkDetector id="dev.irlens.eclipse.declarations" name="LLVM IR declarations"
        targetId="org.eclipse.ui.genericeditor.GenericEditor" class="dev.irlens.eclipse.editor.DeclarationLinks"/>
  </extension>
  <extension point="org.eclipse.core.expressions.propertyTesters">
    <propertyTester id="dev.irlens.eclipse.contentType" namespace="dev.irlens.eclipse" properties="isIr"
        type="org.eclipse.ui.IEditorInput" class="dev.irlens.eclipse.editor.ContentTypeTester"/>
  </extension>
  <extension point="org.eclipse.ui.workbench.texteditor.codeMiningProviders">
    <codeMiningProvider id="dev.irlens.eclipse.minings" label="irlens" class="dev.irlens.eclipse.editor.Minings">
      <enabledWhen>
        <with variable="editorInput">
          <test property="dev.irlens.eclipse.isIr"/>
        </with>
      </enabledWhen>
    </codeMiningProvider>
  </extension>
  <extension point="org.eclipse.core.runtime.adapters">
    <factory adaptableType="org.eclipse.ui.internal.genericeditor.ExtensionBasedTextEditor" class="dev.irlens.eclipse.editor.OutlineFactory">
      <adapter type="org.eclipse.ui.views.contentoutline.IContentOutlinePage"/>
    </factory>
  </extension>

  <extension point="org.eclipse.core.resources.markers" id="dev.irlens.eclipse.problem" name="irlens">
    <super type="org.eclipse.core.resources.problemmarker"/>
    <super type="org.eclipse.core.resources.textmarker"/>
    <persistent value="false"/>
  </extension>
  <extension point="org.eclipse.ui.editors.annotationTypes">
    <type name="dev.irlens.eclipse.hint"/>
  </extension>
  <extension point="org.eclipse.ui.editors.markerAnnotationSpecification">
    <specification annotationType="dev.irlens.eclipse.hint" label="irlens hints"
        colorPreferenceKey="irlensHintColor" colorPreferenceValue="160,160,160"
        textPreferenceKey="irlensHintInText" textPreferenceValue="true"
        textStylePreferenceKey="irlensHintStyle" textStylePreferenceValue="SQUIGGLES"
        overviewRulerPreferenceKey="irlensHintInOverview" overviewRulerPreferenceValue="false"
        verticalRulerPreferenceKey="irlensHintInRuler" verticalRulerPreferenceValue="false"/>
  </extension>

  <extension point="org.eclipse.ui.contexts">
    <context id="dev.irlens.eclipse.editing" name="Editing LLVM IR" parentId="org.eclipse.ui.genericeditor.genericEditorContext"/>
  </extension>
  <extension point="org.eclipse.core.expressions.definitions">
    <definition id="dev.irlens.eclipse.isEditing">
      <with variable="activeContexts">
        <iterate operator="or" ifEmpty="false">
          <equals value="dev.irlens.eclipse.editing"/>
        </iterate>
      </with>
    </definition>
  </extension>
  <extension point="org.eclipse.ui.commands">
    <category id="dev.irlens.eclipse.commands" name="irlens"/>
    <command id="dev.irlens.eclipse.compile" name="Compile LLVM IR" categoryId="dev.irlens.eclipse.commands">
      <commandParameter id="dev.irlens.eclipse.family" name="Target family" optional="false"/>
    </command>
    <command id="dev.irlens.eclipse.openDeclaration" name="Open Declaration" categoryId="dev.irlens.eclipse.commands"/>
    <command id="dev.irlens.eclipse.openSource" name="Open Source Line" categoryId="dev.irlens.eclipse.commands"/>
    <command id="dev.irlens.eclipse.showView" name="Show Code, Passes or Pressure..." categoryId="dev.irlens.eclipse.commands"/>
    <command id="dev.irlens.eclipse.readFile" name="Read Bitcode or LLVM Log" categoryId="dev.irlens.eclipse.commands"
        defaultHandler="dev.irlens.eclipse.commands.ReadFile"/>
    <command id="dev.irlens.eclipse.rename" name="Rename..." categoryId="dev.irlens.eclipse.commands"/>
    <command id="dev.irlens.eclipse.toggleComment" name="Toggle Comment" categoryId="dev.irlens.eclipse.commands"/>
    <command id="dev.irlens.eclipse.restart" name="Restart irlens" categoryId="dev.irlens.eclipse.commands"/>
  </extension>
  <extension point="org.eclipse.ui.handlers">
    <handler commandId="dev.irlens.eclipse.compile" class="dev.irlens.eclipse.commands.Compile">
      <activeWhen><reference definitionId="dev.irlens.eclipse.isEditing"/></activeWhen>
    </handler>
    <handler commandId="dev.irlens.eclipse.openDeclaration" class="dev.irlens.eclipse.commands.OpenDeclaration">
      <activeWhen><reference definitionId="dev.irlens.eclipse.isEditing"/></activeWhen>
    </handler>
    <handler commandId="dev.irlens.eclipse.openSource" class="dev.irlens.eclipse.commands.OpenSource">
      <activeWhen><reference definitionId="dev.irlens.eclipse.isEditing"/></activeWhen>
    </handler>
    <handler commandId="dev.irlens.eclipse.showView" class="dev.irlens.eclipse.commands.ShowView">
      <activeWhen><reference definitionId="dev.irlens.eclipse.isEditing"/></activeWhen>
    </handler>
    <handler commandId="org.eclipse.ui.genericeditor.findReferences" class="dev.irlens.eclipse.commands.FindReferences">
      <activeWhen><reference definitionId="dev.irlens.eclipse.isEditing"/></activeWhen>
    </handler>
    <handler commandId="dev.irlens.eclipse.rename" class="dev.irlens.eclipse.commands.Rename">
      <activeWhen><reference definitionId="dev.irlens.eclipse.isEditing"/></activeWhen>
    </handler>
    <handler commandId="dev.irlens.eclipse.toggleComment" class="dev.irlens.eclipse.commands.ToggleComment">
      <activeWhen><reference definitionId="dev.irlens.eclipse.isEditing"/></activeWhen>
    </handler>
    <handler commandId="dev.irlens.eclipse.restart" class="dev.irlens.eclipse.commands.Restart">
      <activeWhen><reference definitionId="dev.irlens.eclipse.isEditing"/></activeWhen>
    </handler>
  </extension>
  <extension point="org.eclipse.ui.bindings">
    <key sequence="F3" commandId="dev.irlens.eclipse.openDeclaration"
        contextId="dev.irlens.eclipse.editing" schemeId="org.eclipse.ui.defaultAcceleratorConfiguration"/>
    <key sequence="M2+M3+R" commandId="dev.irlens.eclipse.rename"
        contextId="dev.irlens.eclipse.editing" schemeId="org.eclipse.ui.defaultAcceleratorConfiguration"/>
    <key sequence="M1+/" commandId="dev.irlens.eclipse.toggleComment"
        contextId="dev.irlens.eclipse.editing" schemeId="org.eclipse.ui.defaultAcceleratorConfiguration"/>
  </extension>
  <extension point="org.eclipse.ui.menus">
    <menuContribution locationURI="popup:#TextEditorContext?before=additions">
      <separator name="dev.irlens.eclipse.edit" visible="true"/>
      <command commandId="dev.irlens.eclipse.openDeclaration"><visibleWhen checkEnabled="true"/></command>
      <command commandId="dev.irlens.eclipse.openSource"><visibleWhen checkEnabled="true"/></command>
      <command commandId="dev.irlens.eclipse.rename"><visibleWhen checkEnabled="true"/></command>
      <command commandId="dev.irlens.eclipse.toggleComment"><visibleWhen checkEnabled="true"/></command>
      <separator name="dev.irlens.eclipse.compile" visible="true"/>
      <command commandId="dev.irlens.eclipse.compile" label="Compile to PTX">
        <parameter name="dev.irlens.eclipse.family" value="PTX"/>
        <visibleWhen checkEnabled="true"/>
      </command>
      <command commandId="dev.irlens.eclipse.compile" label="Compile to GCN">
        <parameter name="dev.irlens.eclipse.family" value="GCN"/>
        <visibleWhen checkEnabled="true"/>
      </command>
      <command commandId="dev.irlens.eclipse.showView"><visibleWhen checkEnabled="true"/></command>
      <command commandId="dev.irlens.eclipse.restart"><visibleWhen checkEnabled="true"/></command>
    </menuContribution>
    <menuContribution locationURI="popup:org.eclipse.ui.popup.any?after=additions">
      <command commandId="dev.irlens.eclipse.readFile">
        <visibleWhen>
          <iterate ifEmpty="false">
            <adapt type="org.eclipse.core.resources.IFile">
              <or>
                <test property="org.eclipse.core.resources.extension" value="bc"/>
                <test property="org.eclipse.core.resources.extension" value="log"/>
                <test property="org.eclipse.core.resources.extension" value="txt"/>
              </or>
            </adapt>
          </iterate>
        </visibleWhen>
      </command>
    </menuContribution>
  </extension>

  <extension point="org.eclipse.ui.preferencePages">
    <page id="dev.irlens.eclipse.settings" name="irlens" class="dev.irlens.eclipse.settings.SettingsPage"/>
  </extension>
  <extension point="org.eclipse.ui.propertyPages">
    <page id="dev.irlens.eclipse.trust" name="irlens" class="dev.irlens.eclipse.settings.TrustPage">
      <enabledWhen>
        <adapt type="org.eclipse.core.resources.IProject">
          <test property="org.eclipse.core.resources.open"/>
        </adapt>
      </enabledWhen>
    </page>
  </extension>
</plugin>
